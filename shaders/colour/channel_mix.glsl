// Make each channel a weighted sum of red, green, blue and alpha.
#include "lib/color.glsl"
uniform vec4 red;     // (1, 0, 0, 0) [-2, 2] The weights that make red.
uniform vec4 green;   // (0, 1, 0, 0) [-2, 2] The weights that make green.
uniform vec4 blue;    // (0, 0, 1, 0) [-2, 2] The weights that make blue.
uniform vec4 alpha;   // (0, 0, 0, 1) [-2, 2] The weights that make alpha.
uniform vec4 offset;  // (0, 0, 0, 0) [-1, 1] Added to the four results.
uniform int values;   // color {color, data} Work on unpremultiplied colour, or on the stored numbers as they are.

vec4 recolor(vec4 c) {
    vec4 mixed = (values == 0 ? unpremultiply(c) : c) * mat4(red, green, blue, alpha) + offset;
    return values == 0 ? premultiply(vec4(mixed.rgb, clamp(mixed.a, 0.0, 1.0))) : mixed;
}
