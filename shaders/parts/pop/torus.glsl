// A ring about the y axis.
#include "parts/pop/surface.glsl"
#include "lib/space.glsl"
uniform float radius;     // 0.5 [0, 2] From its centre to the middle of the tube.
uniform float thickness;  // 0.2 [0, 1] The tube's own radius.

void point() {
    ivec2 sides = ivec2(columns, rows) - 1, at = cell() % sides;
    Seam = at.y * columns + at.x - PointIndex;
    vec2 around = direction(TAU * float(at.x) / float(sides.x)), tube = -direction(TAU * float(at.y) / float(sides.y));
    vec3 outward = vec3(-around.y, 0.0, -around.x);
    N = outward * tube.x + vec3(0.0, tube.y, 0.0);
    P = outward * radius + N * thickness;
    Tex = vec3(across(), 0.0);
}
