// Arithmetic on every pixel, in the order listed: combine with a second image, scale, apply a function, map the range.
#include "lib/color.glsl"
#include "lib/space.glsl"
uniform int combine;      // none {none, add, subtract, multiply, divide, minimum, maximum, average, power} How the second input joins the first.
uniform float pre_add;    // 0 [-1, 1] Added first.
uniform float gain;       // 1 [-4, 4] Then multiplied.
uniform float post_add;   // 0 [-1, 1] Then added.
uniform int function;     // none {none, negate, absolute, square, root, inverse, sine, cosine, fraction, zigzag, floor, ceiling, round, sign, clamp, exp, log, length} Sine and cosine take turns. Dividing by 0, and the root or log of a negative, give 0.
uniform vec2 from_range;  // (0, 1) [-1, 1] group=Range These two values...
uniform vec2 to_range;    // (0, 1) [-1, 1] group=Range ...become these.
uniform int values;       // color {color, data} Work on unpremultiplied colour and keep alpha, or on all four stored numbers.

vec4 divided(vec4 a, vec4 b) { return mix(a / b, vec4(0.0), equal(b, vec4(0.0))); }
vec4 logarithm(vec4 x) { return mix(vec4(0.0), log(max(x, 1e-30)), greaterThan(x, vec4(0.0))); }
vec4 exponential(vec4 x) { return exp(min(x, 80.0)); }

vec4 joined(vec4 a, vec4 b) {
    if (combine == 1) return a + b;
    if (combine == 2) return a - b;
    if (combine == 3) return a * b;
    if (combine == 4) return divided(a, b);
    if (combine == 5) return min(a, b);
    if (combine == 6) return max(a, b);
    if (combine == 7) return 0.5 * (a + b);
    if (combine == 8) return sign(a) * exponential(b * logarithm(abs(a)));
    return a;
}

vec4 applied(vec4 x) {
    if (function == 1) return -x;
    if (function == 2) return abs(x);
    if (function == 3) return x * x;
    if (function == 4) return sqrt(max(x, 0.0));
    if (function == 5) return divided(vec4(1.0), x);
    if (function == 6) return sin(TAU * x);
    if (function == 7) return cos(TAU * x);
    if (function == 8) return fract(x);
    if (function == 9) return vec4(zigzag(x.xy), zigzag(x.zw));
    if (function == 10) return floor(x);
    if (function == 11) return ceil(x);
    if (function == 12) return floor(x + 0.5);
    if (function == 13) return sign(x);
    if (function == 14) return clamp(x, 0.0, 1.0);
    if (function == 15) return exponential(x);
    if (function == 16) return logarithm(x);
    if (function == 17) return vec4(length(x.rgb));
    return x;
}

vec4 blend(vec4 a, vec4 b) {
    vec4 x = values == 0 ? joined(unpremultiply(a), unpremultiply(b)) : joined(a, b);
    x = applied((x + pre_add) * gain + post_add);
    x = to_range.x + (x - from_range.x) * ((to_range.y - to_range.x) / nonzero(from_range.y - from_range.x));
    return values == 0 ? premultiply(vec4(clamp(x.rgb, -65504.0, 65504.0), a.a)) : x;
}
