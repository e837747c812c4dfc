// Clouds, marble and cells: octaves of noise that can drift, and loop without a seam.
#include "lib/noise.glsl"
#include "lib/space.glsl"
uniform int type;          // simplex {value, perlin, simplex, cellular, cracks, mosaic} The pattern. The last three are cells: the distance to a cell's point, to its wall, and a shade a cell.
uniform float scale;       // 3 [0.2, 40] Features in the frame's height.
uniform vec2 offset;       // (0, 0) [-1, 1] unit=heights Slides the pattern.
uniform int seed;          // 0 [0, 100] Picks another pattern.
uniform int fractal;       // fbm {fbm, ridged, billow} group=Detail Octaves as they are, folded into sharp crests, or into creases.
uniform int octaves;       // 4 [1, 8] min=1 max=12 group=Detail Layers of ever finer detail.
uniform float lacunarity;  // 2 [1, 4] min=1 max=8 group=Detail How much finer each octave is than the last.
uniform float gain;        // 0.5 [0, 1] min=0 max=4 group=Detail How much of its strength each octave hands to the next.
uniform float warp;        // 0 [0, 2] group=Detail Domain warp: how far a second noise pushes this one about, in features.
uniform float speed;       // 0 [-2, 2] group=Time Changes of pattern a second. At 0 the picture cooks once.
uniform float phase;       // 0 [0, 10] group=Time How far the pattern has changed already.
uniform float loop;        // 0 [0, 30] min=0 unit=seconds group=Time Repeat after this long, at the nearest speed that fits two or more whole changes; 0 does not loop.
uniform int channels;      // mono {mono, rgb} group=Output Grey, or a different noise in red, green and blue.
uniform float amplitude;   // 0.5 [0, 2] group=Output How far values swing either side of the middle.
uniform float middle;      // 0.5 [-1, 1] group=Output The value that they swing about.
uniform float layers;      // := clamp(round(abs(speed) * loop), 2, 1024) if loop > 0 else 1024
uniform float depth;       // := mod(phase + (0 if speed == 0 else time * (sign(speed) * clamp(round(abs(speed) * loop), 2, 1024) / loop if loop > 0 else speed)), clamp(round(abs(speed) * loop), 2, 1024) if loop > 0 else 1024)

float pattern(vec3 p, int stream, int period) {
    if (type == 0) return value_noise(p, stream, period);
    if (type == 1) return perlin_noise(p, stream, period);
    if (type == 2) return simplex_noise(p, stream, period);
    vec3 cell = cellular(p, stream, period);
    return min(2.0 * (type == 3 ? 1.2 * cell.x : type == 4 ? 1.2 * (cell.y - cell.x) : cell.z) - 1.0, 1.0);
}

float layered(vec2 p, int stream) {
    float sum = 0.0, weight = 1.0, total = 0.0, energy = 0.0;
    for (int octave = 0; octave < octaves; octave++) {
        // Finer octaves change faster, by whole multiples, so that all of them close the loop together.
        int pace = octave + 1;
        float n = pattern(vec3(p, depth * float(pace) + 0.37 * float(pace)), stream + octave, int(layers) * pace);
        sum += weight * (fractal == 0 ? n : fractal == 1 ? 2.0 * (1.0 - abs(n)) * (1.0 - abs(n)) - 1.0 : 2.0 * abs(n) - 1.0);
        total += weight;
        energy += weight * weight;
        weight *= gain;
        p = rotate(p, vec2(0.8, 0.6)) * lacunarity + 0.31;  // Turned, so that the octaves' grids never line up.
    }
    // Gradient noises' octaves mostly cancel, so dividing by their total would leave the picture flat.
    return fractal == 0 && (type == 1 || type == 2) ? clamp(sum / sqrt(energy), -1.0, 1.0) : sum / total;
}

vec4 source(vec2 uv) {
    vec2 p = (to_plane(uv, vec2(0.5), uResolution) - offset) * scale;
    if (warp != 0.0) {
        vec3 at = vec3(0.5 * p, depth + 0.5);
        p += warp * vec2(simplex_noise(at, seed - 1, int(layers)), simplex_noise(at, seed - 2, int(layers)));
    }
    vec3 n = vec3(layered(p, seed));
    if (channels == 1) n.gb = vec2(layered(p, seed + 16), layered(p, seed + 32));
    return vec4(middle + amplitude * n, 1.0);
}
