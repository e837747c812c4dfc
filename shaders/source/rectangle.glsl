// A rectangle, with square or rounded corners.
#include "lib/paint.glsl"
uniform vec2 extent;        // (0.8, 0.5) [0, 2] min=0 unit=heights Its width and height.
uniform vec2 center;        // (0.5, 0.5) [0, 1] Where it stands.
uniform float rotation;     // 0 [-180, 180] unit=degrees Turns it counter-clockwise.
uniform float roundness;    // 0 [0, 0.5] min=0 unit=heights The radius of its corners.
uniform float softness;     // 0 [0, 0.5] min=0 unit=heights The width of the fade at its edge.
uniform vec4 color;         // #ffffff group=Colour The fill.
uniform float border;       // 0 [0, 0.2] min=0 unit=heights group=Colour The width of a line just inside the edge.
uniform vec4 border_color;  // #ff8800 group=Colour The colour of that line.
uniform vec4 background;    // #00000000 group=Colour What lies behind.
uniform vec2 turn_back;     // := (cos(radians(rotation)), -sin(radians(rotation)))

vec4 source(vec2 uv) {
    vec2 p = rotate(to_plane(uv, center, uResolution), turn_back);
    float corner = min(roundness, 0.5 * min(extent.x, extent.y));
    float signed_distance = box_distance(p, 0.5 * extent - corner) - corner;
    return paint_shape(signed_distance, softness, border, color, border_color, background, uResolution);
}
