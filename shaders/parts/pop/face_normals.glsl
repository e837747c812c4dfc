// Add each face's normal to its corners, weighted by the angle there. Integers add up the same in any order.
#include "parts/pop/finite.glsl"
#include "parts/pop/space.glsl"

void main() {
    ivec3 at = ivec3(faces(PointIndex, 0), faces(PointIndex, 1), faces(PointIndex, 2));
    mat3 corners = mat3(P(at.x), P(at.y), P(at.z));
    vec3 normal = unit(cross(unit(corners[1] - corners[0]), unit(corners[2] - corners[0])));
    for (int k = 0; k < 3; k++) {
        vec3 a = unit(corners[(k + 1) % 3] - corners[k]), b = unit(corners[(k + 2) % 3] - corners[k]);
        bool is_sliver = dot(a, b) > 0.9999999 || corners[1] == corners[2];
        ivec3 share = ivec3(finite_or_zero(normal * (is_sliver ? 0.0 : acos(clamp(dot(a, b), -1.0, 1.0))) * 1048576.0));
        for (int axis = 0; axis < 3; axis++) atomicAdd(sums[(at[k] + Seam(at[k])) * 3 + axis], share[axis]);
    }
}
