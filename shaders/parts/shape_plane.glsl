// What every figure of a shape field shares. Its coordinate d is 0 deep inside, 1 on the outline, and more outside.
#include "lib/space.glsl"

uniform float scale, pan_x, pan_y;
uniform vec2 unturn;  // := (cos(rotation), -sin(rotation))
uniform bool copies;  // The contours are the outline resized, and not curves parallel to it.

vec2 figure_point(vec2 uv) {
    return rotate(2.0 * to_plane(uv, vec2(0.5), uResolution) - vec2(pan_x, pan_y), unturn) / scale;
}

// Red is d; green is how far apart d = 0 and d = 1 lie, in half-heights.
vec4 coordinate(vec2 figure) { return vec4(max(figure.x, 0.0), figure.y * scale, 0.0, 1.0); }
