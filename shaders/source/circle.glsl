// A disc, ring, ellipse or regular polygon.
#include "lib/paint.glsl"
uniform float radius;       // 0.4 [0, 1] min=0 unit=heights From the centre to the edge, or to a polygon's corners.
uniform vec2 center;        // (0.5, 0.5) [0, 1] Where it stands.
uniform int sides;          // 0 [0, 12] min=0 From 3 up, a polygon with a corner at the top.
uniform float stretch;      // 1 [0.2, 5] min=0.001 Its width over its height.
uniform float rotation;     // 0 [-180, 180] unit=degrees Turns it counter-clockwise.
uniform float softness;     // 0 [0, 0.5] min=0 unit=heights The width of the fade at its edge.
uniform vec4 color;         // #ffffff group=Colour The fill.
uniform float border;       // 0 [0, 0.2] min=0 unit=heights group=Colour The width of a line just inside the edge.
uniform vec4 border_color;  // #ff8800 group=Colour The colour of that line.
uniform vec4 background;    // #00000000 group=Colour What lies behind.
uniform vec2 turn_back;     // := (cos(radians(rotation)), -sin(radians(rotation)))

vec4 source(vec2 uv) {
    vec2 p = rotate(to_plane(uv, center, uResolution), turn_back) / vec2(stretch, 1.0);
    vec2 outward = p / max(length(p), 1e-9);
    float reach = radius;
    if (sides >= 3) {
        float wedge = TAU / float(sides);
        outward = direction((floor((angle_of(p) - 0.5 * PI) / wedge) + 0.5) * wedge + 0.5 * PI);
        reach *= cos(0.5 * wedge);
    }
    // Dividing by the slope undoes the stretch, so that the border keeps one width.
    float slope = max(length(outward / vec2(stretch, 1.0)), min(1.0 / stretch, 1.0));
    return paint_shape((dot(p, outward) - reach) / slope, softness, border, color, border_color, background, uResolution);
}
