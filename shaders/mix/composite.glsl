// Lay the first image on the second, by a Porter-Duff rule or a blend mode.
// The modes from multiply on follow the W3C's Compositing and Blending: where only one layer covers, it shows as it is.
#include "lib/color.glsl"
uniform int mode;       // over {over, under, inside, outside, atop, xor, add, subtract, average, maximum, minimum, multiply, screen, overlay, darken, lighten, color_dodge, color_burn, hard_light, soft_light, difference, exclusion, divide, linear_burn, linear_light, hue, saturation, color, luminosity} How the layers join. Subtract and divide take the first from, or into, the second.
uniform float opacity;  // 1 [0, 1] Fades the first image's part in the result.
uniform bool swap;      // false Lay the second on the first, and keep the first's size.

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
    return with_lum(b, lum(s));
}

vec4 joined(vec4 top, vec4 bottom) {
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
