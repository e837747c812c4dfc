// A flat sheet of points and faces.
#include "parts/pop/surface.glsl"
uniform vec2 size;  // (1, 1) [0, 4] Its width and its height or depth.
uniform int plane;  // xy {xy, xz} Upright and facing +z, or lying flat and facing +y.

void point() {
    vec2 p = (across() - 0.5) * size;
    P = plane == 0 ? vec3(p, 0.0) : vec3(p.x, 0.0, -p.y);
    N = plane == 0 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0);
    Tex = vec3(across(), 0.0);
}
