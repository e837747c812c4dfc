#include "lib/noise.glsl"

// The curl of three noises that slide along different axes: it changes in place, and has no sources or sinks.
vec3 swirl(vec3 p, float phase, int seed) {
    vec3 slide = vec3(0.0, 0.0, phase);
    vec3 x = simplex_slope(p.yzx + slide, seed, 256).zxy;
    vec3 y = simplex_slope(p.zxy + slide, seed + 1, 256).yzx;
    vec3 z = simplex_slope(p + slide, seed + 2, 256).xyz;
    return vec3(z.y - y.z, x.z - z.x, y.x - x.y);
}
