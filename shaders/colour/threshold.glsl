// Split the picture in two at a value: black and white, a mask, or a cut-out.
#include "lib/color.glsl"
uniform float level;     // 0.5 [0, 1] Values from here up pass.
uniform float softness;  // 0 [0, 1] min=0 The width of the fade about that level.
uniform int channel;     // luminance {luminance, red, green, blue, alpha, average, maximum} What is measured.
uniform bool invert;     // false Pass the values below the level instead.
uniform int result;      // white_on_black {white_on_black, mask, cutout} What passes is white on black, white on transparent, or the picture itself on transparent.
uniform int values;      // color {color, data} With data, the stored numbers are measured, and the picture's alpha does not mask the result.

vec4 recolor(vec4 c) {
    float value = pick_channel(values == 0 ? unpremultiply(c) : c, channel);
    float passed = softness > 0.0 ? clamp((value - level) / softness + 0.5, 0.0, 1.0) : step(level, value);
    passed = invert ? 1.0 - passed : passed;
    if (result == 2) return c * passed;
    return vec4(vec3(passed), result == 0 ? 1.0 : passed) * (channel == 4 || values == 1 ? 1.0 : c.a);
}
