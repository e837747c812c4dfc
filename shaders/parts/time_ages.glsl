// How many frames back each pixel looks.
#include "lib/color.glsl"
vec4 map(vec2 uv);
uniform int channel;  // luminance {luminance, red, green, blue, alpha, average, maximum}
uniform float deepest;
uniform float mapped;  // := inputs.map.wired

vec4 source(vec2 uv) {
    float share = pick_channel(map(uv), channel);
    return vec4(clamp(mapped > 0.0 ? share : 1.0 - uv.y, 0.0, 1.0) * deepest);
}
