// Reflect one side of a line onto the other.
// extend: mirror
#include "lib/space.glsl"
uniform vec2 center;     // (0.5, 0.5) [0, 1] A point on the line.
uniform float rotation;  // 0 [-180, 180] unit=degrees Turns the line counter-clockwise: 0 keeps the left, 90 the bottom.
uniform bool both;       // false Add a second mirror, square to the first.
uniform vec2 normal;     // := (cos(radians(rotation)), sin(radians(rotation)))

vec2 folded(vec2 p, vec2 across) { return p - 2.0 * max(dot(p, across), 0.0) * across; }

vec2 warp(vec2 uv) {
    vec2 p = folded(to_plane(uv, center, uResolution), normal);
    return to_uv(both ? folded(p, vec2(normal.y, -normal.x)) : p, center, uResolution);
}
