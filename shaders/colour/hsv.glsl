// Shift hue, and scale saturation and value: of every colour, or of one range of hues.
#include "lib/color.glsl"
uniform float hue;         // 0 [-180, 180] unit=degrees Turns the colour wheel: 120 takes red to green.
uniform float saturation;  // 1 [0, 2] min=0 0 is grey.
uniform float value;       // 1 [0, 2] min=0 0 is black.
uniform float target;      // 0 [0, 360] unit=degrees group=Select The hue to change: 0 is red, 120 green, 240 blue.
uniform float range;       // 360 [0, 360] min=0 max=360 group=Select How many degrees of hue round the target change fully.
uniform float falloff;     // 30 [0, 180] min=0 group=Select The degrees beyond that over which the change fades.

// Hue and saturation do not depend on scale, so this needs no unpremultiplying.
vec4 recolor(vec4 c) {
    vec3 hsv = hsv_from_rgb(c.rgb);
    vec3 changed = rgb_from_hsv(vec3(hsv.x + hue / 360.0, min(hsv.y * saturation, max(hsv.y, 1.0)), hsv.z * value));
    if (range >= 360.0) return vec4(changed, c.a);
    float apart = 360.0 * abs(fract(hsv.x - target / 360.0 + 0.5) - 0.5);
    float chosen = clamp(1.0 - (apart - 0.5 * range) / max(falloff, 1e-3), 0.0, 1.0);
    return vec4(mix(c.rgb, changed, chosen * smoothstep(0.0, 0.1, hsv.y)), c.a);  // Greys have no hue to choose by.
}
