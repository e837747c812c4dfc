// Cloth in a plain weave.
#include "lib/space.glsl"
uniform float threads;  // 12 [2, 60] min=1 Threads in the frame's height.

vec4 source(vec2 uv) {
    vec2 p = to_plane(uv, vec2(0.5), uResolution) * threads;
    vec2 roundness = sin(PI * fract(p));
    bool is_warp_on_top = mod(floor(p.x) + floor(p.y), 2.0) < 1.0;
    return vec4(vec3(is_warp_on_top ? roundness.x : roundness.y), 1.0);
}
