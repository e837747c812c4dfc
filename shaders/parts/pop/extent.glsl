// Roughly where the points are, from a sample: their centre, and their root mean square distance from it.
#include "parts/pop/finite.glsl"
#include "lib/hash.glsl"
uniform int count;

void main() {
    vec4 mean = vec4(0.0);
    float squares = 0.0;
    for (int k = 0; k < min(count, 2048); k++) {
        int point = count > 2048 ? int(hash(uint(k)) % uint(count)) : k;
        if (Alive(point) == 0u || !finite(P(point))) continue;
        vec3 offset = P(point) - mean.xyz;
        mean += vec4(offset / (mean.w + 1.0), 1.0);
        squares += dot(offset, P(point) - mean.xyz);
    }
    extent[0] = finite_or_zero(vec4(mean.xyz, sqrt(squares / max(mean.w, 1.0))));
}
