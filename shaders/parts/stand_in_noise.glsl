// What a Shadertoy channel shows until it is fed: white noise. Green and alpha are red and blue moved by (37, 17),
// which shaders that look up 3D noise with one read count on.
#include "lib/hash.glsl"

vec2 noise_at(vec2 pixel) { return random2(hash(ivec2(mod(pixel, uResolution)), 0)); }

vec4 source(vec2 uv) {
    vec2 pixel = floor(uv * uResolution) + 0.5;
    return vec4(noise_at(pixel), noise_at(pixel - vec2(37.0, 17.0))).xzyw;
}
