// Table-driven Perlin and simplex noise, laid out as TouchDesigner's Noise TOP has it.
#include "lib/hash.glsl"
uniform int type;         // simplex3d {perlin2d, perlin3d, perlin4d, simplex2d, simplex3d, simplex4d, random} The pattern, and how many dimensions it has.
uniform int seed;         // 1 [0, 100] Picks another pattern. Seed 1 is TouchDesigner's seed 1.
uniform float period;     // 1 [0.05, 4] The size of a feature: the frame's longer side spans 4.
uniform int harmonics;    // 2 [0, 8] min=0 max=24 group=Detail Octaves beyond the first.
uniform float spread;     // 2 [1, 4] group=Detail How much finer each octave is than the last.
uniform float gain;       // 0.7 [0, 1] group=Detail How much of its strength each octave hands to the next.
uniform vec4 translate;   // (0, 0, 0, 0) [-4, 4] group=Place Moves the pattern; z and w change it where it stands.
uniform vec3 rotation;    // (0, 0, 0) [-180, 180] unit=degrees group=Place Turns the slice about x, y and z.
uniform vec3 scale;       // (1, 1, 1) [0, 4] group=Place Multiplies how much of the pattern is seen.
uniform bool stretch;     // false group=Place Span 4 both ways, whatever the frame's shape.
uniform float amplitude;  // 0.5 [0, 2] group=Output Multiplies the sum of the octaves.
uniform float exponent;   // 1 [0.2, 4] min=0 group=Output Then raises it to a power, keeping its sign.
uniform float middle;     // 0.5 [-1, 1] group=Output Then is added.
uniform int channels;     // mono {mono, rgb} group=Output Grey, or a different noise in red, green and blue.

float pattern(vec4 p) {
    if (type == 0) return TDPerlinNoise(p.xy);
    if (type == 1) return TDPerlinNoise(p.xyz);
    if (type == 2) return TDPerlinNoise(p);
    if (type == 3) return TDSimplexNoise(p.xy);
    return type == 4 ? TDSimplexNoise(p.xyz) : TDSimplexNoise(p);
}

float layered(vec4 p, vec3 start) {
    p.xyz += start + (seed == 1 ? vec3(0.0) : floor(256.0 * random3(hash(ivec3(start), seed))));
    float sum = 0.0, weight = 1.0;
    if (type == 6) sum = 2.0 * random(hash(floatBitsToInt(p.xyz), seed)) - 1.0;
    for (int octave = 0; type < 6 && octave <= harmonics; octave++) {
        sum += weight * pattern(p);
        weight *= gain;
        p *= spread;
    }
    return sign(sum) * pow(max(abs(amplitude * sum), 1e-30), exponent) + middle;
}

vec4 source(vec2 uv) {
    vec2 q = 4.0 * uv * (stretch ? vec2(1.0) : uResolution / max(uResolution.x, uResolution.y)) - 2.0;
    vec3 turn = radians(rotation), slice = vec3(q / (abs(period) < 1e-6 ? 1e-6 : period), 0.0) * scale;
    vec4 p = vec4(TDRotateZ(turn.z) * TDRotateY(turn.y) * TDRotateX(turn.x) * slice, 0.0) - translate;
    vec3 n = vec3(layered(p, vec3(428.5, -184.5, 201.0)));
    if (channels == 1) n.gb = vec2(layered(p, vec3(856.5, -369.5, 402.0)), layered(p, vec3(123.5, 165.5, 529.0)));
    return vec4(n, 1.0);
}
