// Wrap the picture round a point, unroll it from one, or stretch it into an endless tunnel.
#include "lib/space.glsl"
uniform int mode;        // wrap {wrap, unroll, tunnel} Wrapped, left to right runs counter-clockwise and the bottom edge is the centre. Unroll undoes that.
uniform vec2 center;     // (0.5, 0.5) [0, 1] The pole.
uniform float radius;    // 0.5 [0.05, 2] min=0.001 unit=heights How far out the top edge lands.
uniform float rotation;  // 0 [-180, 180] unit=degrees Where the left edge lies; 0 is to the right of the pole.
uniform float turns;     // 1 [1, 12] min=0.001 Copies of the picture in a full circle.
uniform float travel;    // 0 [-1, 1] Moves the picture along the radius, in its own heights.

vec2 warp(vec2 uv) {
    if (mode == 1) {
        vec2 outward = direction(TAU * uv.x / turns + radians(rotation));
        return to_uv(outward * (uv.y + travel) * radius, center, uResolution);
    }
    vec2 p = to_plane(uv, center, uResolution);
    float around = fract(fract((angle_of(p) - radians(rotation)) / TAU) * turns), reach = length(p) / radius;
    return vec2(around, mode == 0 ? reach - travel : zigzag(1.0 / max(reach, 1e-4) + travel));
}
