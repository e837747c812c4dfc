// One channel of a picture, four pixels to a texel: a quarter of the bytes to read back.
#include "lib/color.glsl"
vec4 image(vec2 uv);
uniform int channel;
uniform float width;  // Of the plane, in pixels.

float value(vec2 uv, float lane) {
    return pick_channel(image(vec2((4.0 * floor(uv.x * uResolution.x) + lane + 0.5) / width, uv.y)), channel);
}

vec4 source(vec2 uv) { return vec4(value(uv, 0.0), value(uv, 1.0), value(uv, 2.0), value(uv, 3.0)); }
