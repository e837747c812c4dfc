// Scale and turn points about a pivot, then move them. Normals and velocities turn with them.
#include "parts/pop/space.glsl"
in vec3 N, PartVel;
uniform vec3 translate;  // (0, 0, 0) [-2, 2] How far to move.
uniform vec3 rotate;     // (0, 0, 0) [-180, 180] unit=degrees About x, then y, then z.
uniform vec3 scale;      // (1, 1, 1) [0, 4] How much to stretch along each axis.
uniform vec3 pivot;      // (0, 0, 0) [-2, 2] What stays still while they scale and turn.
uniform vec3 angles;     // := vec3(mod(rotate.x, 360), mod(rotate.y, 360), mod(rotate.z, 360))

void point() {
    mat3 change = rotation(angles) * mat3(scale.x, 0.0, 0.0, 0.0, scale.y, 0.0, 0.0, 0.0, scale.z);
    P = change * (P - pivot) + pivot + translate;
    N = unit(for_normals(change) * N);
    PartVel = change * PartVel;
}
