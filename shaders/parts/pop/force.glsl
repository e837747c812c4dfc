// Add one force to PartForce. Wire several in a row after pop.particle, and they add up.
#include "parts/pop/space.glsl"
#include "parts/pop/swirl.glsl"
in vec3 PartVel;
in float PartMass;
uniform sampler2D field;  // For the kind image: a force in red, green and blue, laid over the xy plane.
uniform int kind;         // gravity {gravity, attractor, vortex, curl, drag, contain, image} What sort of force.
uniform float strength;   // 1 [-4, 4] How strong it is. A negative attractor repels.
uniform vec3 direction;   // (0, -1, 0) [-1, 1] Which way gravity pulls; the axis of a vortex.
uniform vec3 center;      // (0, 0, 0) [-2, 2] The middle of an attractor, vortex, container or image.
uniform float radius;     // 0.5 [0.01, 4] min=0.000001 Where an attractor or vortex is strongest; the size of a swirl, container or image.
uniform float neutral;    // 0.5 [0, 1] The value in the image that means no force.
uniform float speed;      // 0.2 [-2, 2] How fast curl noise changes.
uniform int seed;         // 0 [0, 100] Another seed gives other swirls.
uniform float phase;      // := mod(time * speed, 256)

vec3 from_image(vec3 offset) {
    vec2 uv = 0.5 + 0.5 * offset.xy / frame_extent(vec2(textureSize(field, 0)));
    vec4 found = texture(field, uv);
    return uv == clamp(uv, 0.0, 1.0) ? found.rgb - neutral * found.a : vec3(0.0);
}

void point() {
    vec3 offset = (P - center) / radius, around = cross(unit(direction), offset), force = vec3(0.0);
    if (kind == 0) force = direction * PartMass;
    // 1 at the radius, nothing at the centre, and the inverse square far away.
    if (kind == 1) force = -offset * pow(2.0 / (1.0 + dot(offset, offset)), 1.5);
    if (kind == 2) force = around * 2.0 / (1.0 + dot(around, around));
    if (kind == 3) force = 0.25 * swirl(offset, phase, seed);
    if (kind == 4) force = -PartVel;
    if (kind == 5) force = -unit(offset) * radius * max(length(offset) - 1.0, 0.0);
    if (kind == 6) force = from_image(offset);
    PartForce += strength * force;
}
