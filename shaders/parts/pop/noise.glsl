// Push points about with smooth noise that changes in place over time.
#include "parts/pop/swirl.glsl"
in vec3 N = vec3(0.0, 1.0, 0.0);
uniform int along;        // all {all, normal, y, curl} Any way; along N; up and down; or with a swirl that keeps volume.
uniform int kind;         // smooth {smooth, ridged} Ridged has sharp crests, and gathers its detail on them.
uniform float amount;     // 0.15 [0, 1] How far they move.
uniform float scale;      // 0.6 [0.05, 4] min=0.000001 The size of the largest features.
uniform int octaves;      // 2 [1, 6] min=1 max=12 Layers of ever finer detail.
uniform float roughness;  // 0.5 [0, 1] min=0 The strength of each layer against the last.
uniform float warp;       // 0 [0, 1] Bend the noise by more noise.
uniform vec3 offset;      // (0, 0, 0) [-4, 4] Slide through the noise.
uniform float speed;      // 0.2 [-2, 2] How fast it changes.
uniform int seed;         // 0 [0, 100] Another seed gives another pattern.
uniform float phase;      // := mod(time * speed, 256)

// Two noises that slide opposite ways, so that their sum goes nowhere. A flat sheet needs only one, sliding through it.
float layer(vec3 p, int seed) {
    if (along == 2) return simplex_noise(vec3(p.xz, p.y + phase), seed, 256);
    return 0.7 * (simplex_noise(p + vec3(0.0, 0.0, phase), seed, 256) + simplex_noise(p - vec3(0.0, 0.0, phase), ~seed, 256));
}

float layers(vec3 p, int seed) {
    float sum = 0.0, total = 0.0, weight = 1.0, crest = 1.0;
    for (int octave = 0; octave < octaves; octave++) {
        float value = layer(p, seed + 31 * octave);
        if (kind == 1) {
            value = (1.0 - abs(value)) * (1.0 - abs(value)) * crest;
            crest = clamp(value * 1.6, 0.0, 1.0);
        }
        sum += value * weight;
        total += weight;
        weight *= roughness;
        p = p * 2.03 + 0.37;
    }
    return sum / total;
}

void point() {
    vec3 p = (P + offset) / scale;
    p += warp * vec3(layer(p * 0.7, seed + 5), along == 2 ? 0.0 : layer(p * 0.7, seed + 6), layer(p * 0.7, seed + 7));
    if (along == 0) P += amount * vec3(layers(p, seed), layers(p, seed + 1), layers(p, seed + 2));
    if (along == 1) P += amount * N * layers(p, seed);
    if (along == 2) P.y += amount * layers(p, seed);
    if (along == 3) P += amount * 0.25 * swirl(p, phase, seed);
}
