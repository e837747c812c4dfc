// Directions and turns in three dimensions.
#include "lib/hash.glsl"
#include "lib/space.glsl"

// normalize() is undefined at zero; this gives zero there.
vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-30)); }

// About x, then y, then z, in degrees.
mat3 rotation(vec3 angles) {
    vec3 c = cos(radians(angles)), s = sin(radians(angles));
    return mat3(c.z, s.z, 0.0, -s.z, c.z, 0.0, 0.0, 0.0, 1.0) * mat3(c.y, 0.0, -s.y, 0.0, 1.0, 0.0, s.y, 0.0, c.y)
         * mat3(1.0, 0.0, 0.0, 0.0, c.x, s.x, 0.0, -s.x, c.x);
}

// What turns normals as a matrix turns points, even one that flattens or mirrors them.
mat3 for_normals(mat3 m) {
    return mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * (determinant(m) < 0.0 ? -1.0 : 1.0);
}

// Three numbers in [0, 1), at full precision.
vec3 random_point(uint bits) { return vec3(random(bits), random(hash(bits)), random(hash(~bits))); }

vec3 on_sphere(vec2 chance) {
    float y = 2.0 * chance.x - 1.0;
    vec2 around = direction(TAU * chance.y) * sqrt(1.0 - y * y);
    return vec3(around.x, y, around.y);
}

vec3 in_ball(vec3 chance) { return on_sphere(chance.xy) * pow(1.0 - chance.z, 1.0 / 3.0); }
