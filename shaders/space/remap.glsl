// Read the picture at the coordinates that a second image holds: a UV pass, or a warp made elsewhere.
// extend: zero
#include "lib/color.glsl"
vec4 image(vec2 uv);   // The picture to read.
vec4 map(vec2 uv);     // Red is u and green is v, from the bottom left. Its alpha masks the result.
uniform float amount;  // 1 [0, 1] Fades from each pixel's own place to the map's.

vec4 source(vec2 uv) {
    vec4 m = unpremultiply(map(uv));
    return image(mix(uv, m.rg, amount)) * mix(1.0, m.a, amount);
}
