// Points along a straight line, joined by edges.
#include "parts/pop/space.glsl"
uniform vec3 start;  // (-0.5, 0, 0) [-2, 2] Where it begins.
uniform vec3 end;    // (0.5, 0, 0) [-2, 2] Where it ends.

void point() {
    float along = float(PointIndex) / float(max(PointCount - 1, 1));
    vec3 way = unit(end - start), facing = abs(way.z) > 0.999 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
    P = mix(start, end, along);
    N = unit(facing - way * dot(way, facing));
    Tex = vec3(along, 0.5, 0.0);
}
