// Lay the first image on the second, by a Porter-Duff rule or a blend mode.
// The modes from multiply on follow the W3C's Compositing and Blending: where only one layer covers, it shows as it is.
#include "lib/color.glsl"
uniform int mode;       // over {over, under, inside, outside, atop, xor, add, subtract, average, maximum, minimum, multiply, screen, overlay, darken, lighten, color_dodge, color_burn, hard_light, soft_light, difference, exclusion, divide, linear_burn, linear_light, hue, saturation, color, luminosity, negation, reflect, glow, brightest, dimmest} How the layers join. Subtract and divide take the first from, or into, the second.
uniform float opacity;  // 1 [0, 1] Fades the first image's part in the result.
uniform bool swap;      // false Lay the second on the first, and keep the first's size.
uniform int values;     // color {color, data} With data, the modes work on the stored numbers, by TouchDesigner's rules: subtract is then the first less the second.

float lum(vec3 c) { return dot(c, vec3(0.3, 0.59, 0.11)); }
float lowest(vec3 c) { return min(c.r, min(c.g, c.b)); }
float highest(vec3 c) { return max(c.r, max(c.g, c.b)); }

vec3 with_lum(vec3 c, float target) {
    vec3 chroma = c - lum(c);
    float room = min(max(target, 0.0) / max(-lowest(chroma), 1e-6), max(1.0 - target, 0.0) / max(highest(chroma), 1e-6));
    return target + chroma * min(room, 1.0);
}

vec3 with_saturation_of(vec3 c, vec3 other) {
    return (c - lowest(c)) * (highest(other) - lowest(other)) / max(highest(c) - lowest(c), 1e-6);
}

vec3 hard_light(vec3 s, vec3 b) {
    return mix(2.0 * s * b, 1.0 - 2.0 * (1.0 - s) * (1.0 - b), greaterThan(s, vec3(0.5)));
}

vec3 soft_light(vec3 s, vec3 b) {
    vec3 lifted = mix(((16.0 * b - 12.0) * b + 4.0) * b, sqrt(max(b, 0.0)), greaterThan(b, vec3(0.25)));
    return b + (2.0 * s - 1.0) * mix(b * (1.0 - b), lifted - b, greaterThan(s, vec3(0.5)));
}

// The colour where both layers cover, from the straight colours of the source (on top) and the backdrop.
vec3 blended(vec3 s, vec3 b) {
    if (mode == 11) return s * b;
    if (mode == 12) return s + b - s * b;
    if (mode == 13) return hard_light(b, s);
    if (mode == 14) return min(s, b);
    if (mode == 15) return max(s, b);
    if (mode == 16) return min(b / max(1.0 - s, 1e-6), 1.0);
    if (mode == 17) return 1.0 - min((1.0 - b) / max(s, 1e-6), 1.0);
    if (mode == 18) return hard_light(s, b);
    if (mode == 19) return soft_light(s, b);
    if (mode == 20) return abs(s - b);
    if (mode == 21) return s + b - 2.0 * s * b;
    if (mode == 22) return min(b / max(s, 1e-6), 1.0);
    if (mode == 23) return max(s + b - 1.0, 0.0);
    if (mode == 24) return clamp(2.0 * s + b - 1.0, 0.0, 1.0);
    if (mode == 25) return with_lum(with_saturation_of(s, b), lum(b));
    if (mode == 26) return with_lum(with_saturation_of(b, s), lum(b));
    if (mode == 27) return with_lum(s, lum(b));
    if (mode == 28) return with_lum(b, lum(s));
    if (mode == 29) return 1.0 - abs(1.0 - s - b);
    if (mode == 30) return min(b * b / max(1.0 - s, 1e-6), 1.0);
    if (mode == 31) return min(s * s / max(1.0 - b, 1e-6), 1.0);
    return (lum(s) >= lum(b)) == (mode == 32) ? s : b;
}

vec4 divided(vec4 a, vec4 b) { return clamp(a / mix(b, vec4(1e-30), equal(b, vec4(0.0))), -65504.0, 65504.0); }

vec4 joined_data(vec4 a, vec4 b) {
    if (mode == 6) return a + b;
    if (mode == 7) return a - b;
    if (mode == 11) return a * b;
    if (mode == 12) return a + b - a * b;
    if (mode == 16) return vec4(divided(a, 1.0 - b).rgb, 1.0);
    if (mode == 20 || mode == 21 || mode == 29) return vec4(blended(a.rgb, b.rgb), 1.0);
    if (mode == 22) return divided(a, b);
    if (mode >= 32) return (lum(a.rgb) >= lum(b.rgb)) == (mode == 32) ? a : b;
    vec3 laid = clamp(unpremultiply(b).rgb, 0.0, 1.0);
    vec3 mixed = mode == 19 ? (1.0 - 2.0 * laid) * a.rgb * a.rgb + 2.0 * a.rgb * laid
        : mode == 23 ? clamp(a.rgb + laid - 1.0, 0.0, 1.0)
        : mode == 24 ? a.rgb + 2.0 * laid - 1.0 : blended(laid, a.rgb);
    return vec4(mix(a.rgb, mixed, b.a), a.a);
}

vec4 joined(vec4 top, vec4 bottom) {
    if (values == 1 && (mode == 6 || mode == 7 || mode > 10)) return joined_data(top, bottom);
    if (mode == 0) return over(top, bottom);
    if (mode == 1) return over(bottom, top);
    if (mode == 2) return top * bottom.a;
    if (mode == 3) return top * (1.0 - bottom.a);
    if (mode == 4) return over(top, bottom) - top * (1.0 - bottom.a);
    if (mode == 5) return top * (1.0 - bottom.a) + bottom * (1.0 - top.a);
    if (mode == 6) return vec4(top.rgb + bottom.rgb, min(top.a + bottom.a, 1.0));
    if (mode == 7) return vec4(max(bottom.rgb - top.rgb * bottom.a, 0.0), bottom.a);
    if (mode == 8) return 0.5 * (top + bottom);
    if (mode == 9) return max(top, bottom);
    if (mode == 10) return min(top, bottom);
    vec4 both = vec4(blended(unpremultiply(top).rgb, unpremultiply(bottom).rgb), 1.0) * top.a * bottom.a;
    return both + top * (1.0 - bottom.a) + bottom * (1.0 - top.a);
}

vec4 blend(vec4 a, vec4 b) {
    vec4 top = swap ? b : a, bottom = swap ? a : b;
    return mix(joined(vec4(0.0), bottom), joined(top, bottom), opacity);
}
