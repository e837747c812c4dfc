// Each point draws a ticket, which picks its face. `blend` comes before this text, and mixes three points' attributes.
#include "parts/pop/space.glsl"
uniform int face_count, seed;

void point() {
    uint bits = hash(PointIndex, seed), ticket, ignored;
    umulExtended(hash(bits + 1u), tickets(face_count), ticket, ignored);
    int low = 0, high = face_count - 1;
    while (low < high) {
        int middle = (low + high + 1) >> 1;
        if (tickets(middle) <= ticket) low = middle;
        else high = middle - 1;
    }
    vec2 chance = random_point(bits).xy;
    chance = chance.x + chance.y > 1.0 ? 1.0 - chance : chance;
    blend(ivec3(faces(low, 0), faces(low, 1), faces(low, 2)), vec3(chance, 1.0 - chance.x - chance.y));
}
