// Which places are free for a birth: the empty ones, and those whose particle dies on this step.
#include "parts/pop/finite.glsl"
uniform int old_count;
uniform float dt;

void main() {
    float life = PartLifeSpan(PointIndex);
    bool is_old = life > 0.0 && PartAge(PointIndex) + 1.5 * dt > life;
    vacant[PointIndex] = uint(PointIndex >= old_count || Alive(PointIndex) == 0u || is_old || !finite(P(PointIndex)));
}
