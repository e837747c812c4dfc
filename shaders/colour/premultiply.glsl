// Convert between straight and premultiplied alpha, or get rid of alpha.
// Images here are premultiplied already: this is for a shader, or data, that is not.
#include "lib/color.glsl"
uniform int mode;  // multiply {multiply, divide, over_black, opaque} Multiply colour by alpha; divide by it; set alpha to 1; or divide, then set it to 1.

vec4 recolor(vec4 c) {
    if (mode == 0) return premultiply(c);
    if (mode == 1) return unpremultiply(c);
    return vec4(mode == 2 ? c.rgb : unpremultiply(c).rgb, 1.0);
}
