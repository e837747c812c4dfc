// Work out smooth normals from the faces, after points have been moved.
#include "parts/pop/space.glsl"
in int Seam;
uniform bool flip;  // false Point them the other way.

void point() {
    int own = PointIndex + Seam;
    N = unit(vec3(sums(own, 0), sums(own, 1), sums(own, 2))) * (flip ? -1.0 : 1.0);
}
