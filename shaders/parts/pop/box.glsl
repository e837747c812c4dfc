// A box. Its sides come in the order +x, -x, +y, -y, +z, -z, which their Material numbers follow.
#include "parts/pop/surface.glsl"
uniform vec3 size;  // (1, 1, 1) [0, 4] Its width, height and depth.
uniform int uv;     // each {each, atlas} The whole texture on each side, or a cell of a 3 x 2 atlas, from the top left.

void point() {
    int side = cell().y / rows;
    vec2 at = vec2(cell().x, cell().y % rows) / vec2(columns - 1, rows - 1);
    N = vec3(equal(ivec3(side >> 1), ivec3(0, 1, 2))) * ((side & 1) == 0 ? 1.0 : -1.0);
    vec3 up = N.y == 0.0 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, -N.y);
    P = (0.5 * N + (at.x - 0.5) * cross(up, N) + (at.y - 0.5) * up) * size;
    Tex = vec3(uv == 0 ? at : (at + vec2(side % 3, 1 - side / 3)) / vec2(3.0, 2.0), 0.0);
    Material = uint(side);
}
