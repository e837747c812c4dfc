// One flat colour.
#include "lib/color.glsl"
uniform vec4 color;  // #ffffff The colour, with its opacity.
uniform int values;  // color {color, data} With data, the four numbers are stored as they are.

vec4 source(vec2 uv) { return values == 0 ? premultiply(color) : color; }
