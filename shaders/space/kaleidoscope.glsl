// Mirror one wedge of the picture all round a centre.
// extend: mirror
#include "lib/space.glsl"
uniform int segments;    // 6 [1, 24] min=1 Times the pattern repeats round the centre; each is a wedge and its mirror image.
uniform float rotation;  // 0 [-180, 180] unit=degrees Turns the whole pattern counter-clockwise.
uniform vec2 center;     // (0.5, 0.5) [0, 1] Where the mirrors meet.
uniform float zoom;      // 1 [0.2, 4] Above 1 enlarges the picture in the mirrors.
uniform float twist;     // 0 [-360, 360] Bends the mirrors into a spiral, in degrees a height.
uniform float sweep;     // 0 [-180, 180] unit=degrees Swings the wedge round the picture, as turning a real one's barrel does.
uniform vec2 offset;     // (0, 0) [-1, 1] unit=heights Moves the wedge over the picture.

vec2 warp(vec2 uv) {
    vec2 p = to_plane(uv, center, uResolution);
    float radius = length(p), half_wedge = PI / float(segments);
    float angle = angle_of(p) - radians(rotation + twist * radius);
    angle = half_wedge * zigzag(angle / half_wedge) + radians(sweep);
    return to_uv(direction(angle) * radius / nonzero(zoom) + offset, center, uResolution);
}
