// Points at random, evenly spread: in a shape or, if a mesh is wired in, over its faces.
#include "parts/pop/space.glsl"
uniform int shape;  // ball {ball, sphere, box, disc, circle} What they fill. A disc and a circle face +z.
uniform vec3 size;  // (1, 1, 1) [0, 4] Its width, height and depth.
uniform int seed;   // 0 [0, 100] Another seed gives other points.

void point() {
    vec3 chance = random_point(hash(PointIndex, seed)), around = vec3(direction(TAU * chance.x), 0.0);
    vec3 p = shape == 0 ? in_ball(chance) : shape == 1 ? on_sphere(chance.xy) : shape == 2 ? chance * 2.0 - 1.0
           : shape == 3 ? around * sqrt(chance.y) : around;
    P = p * size * 0.5;
    N = shape == 3 ? vec3(0.0, 0.0, 1.0) : unit(p);
}
