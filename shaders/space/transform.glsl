// Scale and turn the picture about a pivot, then move it.
// extend: zero
#include "lib/space.glsl"
uniform vec2 translate;  // (0, 0) [-1, 1] unit=heights Moves it right and up.
uniform float rotation;  // 0 [-180, 180] unit=degrees Turns it counter-clockwise.
uniform float scale;     // 1 [0, 4] Above 1 enlarges it.
uniform vec2 stretch;    // (1, 1) [-2, 2] Further scale across and up; a negative one flips.
uniform vec2 pivot;      // (0.5, 0.5) [0, 1] The point that scaling and turning leave in place.
uniform vec2 turn_back;  // := (cos(radians(rotation)), -sin(radians(rotation)))

vec2 warp(vec2 uv) {
    vec2 p = rotate(to_plane(uv, pivot, uResolution) - translate, turn_back);
    return to_uv(p / nonzero(scale * stretch), pivot, uResolution);
}
