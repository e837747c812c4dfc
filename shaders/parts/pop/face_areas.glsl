// First find the largest face; then give each a whole number of tickets, in proportion to its area.
#include "parts/pop/finite.glsl"
uniform bool sharing;

void main() {
    ivec3 at = ivec3(faces(PointIndex, 0), faces(PointIndex, 1), faces(PointIndex, 2));
    float area = finite_or_zero(length(cross(P(at.y) - P(at.x), P(at.z) - P(at.x))));
    area *= float(Alive(at.x) != 0u && Alive(at.y) != 0u && Alive(at.z) != 0u);
    if (sharing) result[PointIndex] = uint(area / max(uintBitsToFloat(largest(0)), 1e-30) * 2e9 / float(PointCount) + 0.5);
    else atomicMax(result[0], floatBitsToUint(area));
}
