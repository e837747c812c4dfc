// One flat colour.
#include "lib/color.glsl"
uniform vec4 color;  // #ffffff The colour, with its opacity.

vec4 source(vec2 uv) { return premultiply(color); }
