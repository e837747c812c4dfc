// Give each face points of its own, so that sharp edges stay sharp. The others keep the smooth normals that they came with.
#include "parts/pop/space.glsl"
uniform float angle;  // 20 [0, 180] min=0 max=180 unit=degrees Edges that turn by more than this are sharp. At 0 every face is flat.

vec3 corner(int k) { return shared_P(int(faces(PointIndex / 3, k))); }

void point() {
    inherit(int(faces(PointIndex / 3, PointIndex % 3)));
    vec3 own = unit(cross(corner(1) - corner(0), corner(2) - corner(0)));
    // A smooth normal lies half way between the faces that meet there.
    if (dot(own, unit(N)) < cos(radians(0.5 * angle))) N = own;
}
