// A sphere of rows and columns, with its poles on the y axis.
#include "parts/pop/surface.glsl"
#include "lib/space.glsl"
uniform float radius;  // 0.5 [0, 2] Its radius.

void point() {
    ivec2 at = cell();
    bool is_pole = at.y == 0 || at.y == rows - 1;
    Seam = is_pole || at.x == columns - 1 ? -at.x : 0;
    vec2 around = direction(TAU * float(at.x + Seam) / float(columns - 1)), up = direction(PI * across().y);
    N = vec3(-around.y, 0.0, -around.x) * (is_pole ? 0.0 : up.y) - vec3(0.0, up.x, 0.0);
    P = N * radius;
    Tex = vec3(across(), 0.0);
}
