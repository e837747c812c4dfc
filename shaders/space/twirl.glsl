// Wring the picture round a point, most at the middle.
// extend: mirror
#include "lib/space.glsl"
uniform float angle;   // 180 [-720, 720] Degrees that the middle turns, counter-clockwise.
uniform float radius;  // 0.5 [0, 1.5] min=0 unit=heights Beyond this nothing moves.
uniform vec2 center;   // (0.5, 0.5) [0, 1] The eye of the whirl.

vec2 warp(vec2 uv) {
    vec2 p = to_plane(uv, center, uResolution);
    float near = max(1.0 - length(p) / max(radius, 1e-6), 0.0);
    return to_uv(rotate(p, -radians(angle) * near * near), center, uResolution);
}
