// Drain the colour, or leave one tint.
#include "lib/color.glsl"
uniform int channel;   // luminance {luminance, red, green, blue, alpha, average, maximum} Where the grey comes from.
uniform vec4 tint;     // #ffffff What white becomes.
uniform float amount;  // 1 [0, 1] Fades from the picture to its grey.

vec4 recolor(vec4 c) {
    return mix(c, premultiply(tint) * vec4(vec3(pick_channel(c, channel)), c.a), amount);
}
