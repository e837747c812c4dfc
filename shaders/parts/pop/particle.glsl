// `inherit` comes before this text. It copies every attribute from an input point or from the last frame.
#include "parts/pop/cleaned.glsl"
#include "parts/pop/space.glsl"
uniform float life;           // 3 [0, 10] min=0 unit=seconds group=Life How long each lives. 0 is for ever.
uniform float life_variance;  // 0 [0, 5] min=0 unit=seconds group=Life The most by which a life is longer or shorter.
uniform int order;            // turns {turns, random} group=Birth How the input's points are chosen for births.
uniform float jitter;         // 0 [0, 1] min=0 group=Birth How far from its input point one may be born.
uniform vec3 velocity;        // (0, 0, 0) [-2, 2] group=Birth Its first velocity, on top of the input's PartVel.
uniform float outward;        // 0 [-2, 2] group=Birth A first speed along the input's N.
uniform float spread;         // 0.3 [0, 2] min=0 group=Birth The most that is added to that, in a random direction.
uniform float mass;           // 1 [0.1, 10] min=0.000001 group=Motion Forces move a heavier one less.
uniform float drag;           // 0 [0, 4] min=0 group=Motion A force against its motion, times its speed squared.
uniform float damping;        // 0 [0, 0.2] min=0 max=1 group=Motion The share of its velocity that it loses each frame.
uniform bool moves;           // true group=Motion Off, they are only born and age, and the loop moves them.
uniform int seed;             // 0 [0, 100] Another seed gives other particles.
uniform int births;
uniform uint first_id;
uniform int source_count;
uniform float dt;

void point() {
    uint rank = vacancies(PointIndex), id = first_id + rank, bits = hash(int(id), seed);
    bool is_vacant = vacancies(PointIndex + 1) > rank;
    int source = int((order == 0 ? id : hash(bits + 3u)) % uint(max(source_count, 1)));
    bool is_born = is_vacant && rank < uint(births) && source_count > 0 && source_Alive(source) != 0u;
    inherit(is_born, is_vacant, source);

    vec3 v = cleaned(PartVel), push = cleaned(PartForce / PartMass) * dt;
    if (moves) v = (v * max(1.0 - PartDrag * length(v) * dt / max(PartMass, 1e-18), 0.0) + push) * (1.0 - damping);
    vec3 first = PartVel + velocity + outward * source_N(source) + spread * in_ball(random_point(hash(bits + 1u)));
    P = is_born ? P + jitter * in_ball(random_point(bits)) : P + v * (moves ? dt : 0.0);
    PartVel = is_born ? first : v;
    PartForce = vec3(0.0);
    PartAge = is_vacant ? 0.0 : PartAge + dt;
    Alive = uint(is_born || !is_vacant);
    if (is_born) {
        PartLifeSpan = life > 0.0 ? max(life + life_variance * (2.0 * random(hash(bits + 2u)) - 1.0), 1e-6) : 0.0;
        PartMass *= mass;
        PartDrag += drag;
        PartId = id;
    }
}
