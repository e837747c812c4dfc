// Smooth noises in -1..1, with about one feature a unit.
// Each repeats along z every `period` units, which is how pictures loop and how time wraps without a jump.
#include "lib/hash.glsl"

// The default period: float32 has no fraction left this far out, so nothing is seen to repeat.
const int NOISE_ENDLESS = 8388608;

// Float arithmetic: % is undefined for negative numbers, and slow in software.
int wrap_layer(float layer, int period) {
    return period == NOISE_ENDLESS ? int(layer) : int(layer - float(period) * floor((layer + 0.5) / float(period)));
}

vec3 quintic(vec3 t) { return t * t * t * (t * (t * 6.0 - 15.0) + 10.0); }

vec3 lattice_gradient(ivec3 cell, int seed) { return random3(hash(cell, seed)) * 2.0 - 1023.0 / 1024.0; }

float value_layer(ivec3 cell, vec2 fade, int seed) {
    return mix(mix(random(hash(cell, seed)), random(hash(cell + ivec3(1, 0, 0), seed)), fade.x),
               mix(random(hash(cell + ivec3(0, 1, 0), seed)), random(hash(cell + ivec3(1, 1, 0), seed)), fade.x),
               fade.y);
}

float value_noise(vec3 p, int seed, int period) {
    vec3 cell = floor(p), fade = quintic(p - cell);
    return 2.0 * mix(value_layer(ivec3(ivec2(cell.xy), wrap_layer(cell.z, period)), fade.xy, seed),
                     value_layer(ivec3(ivec2(cell.xy), wrap_layer(cell.z + 1.0, period)), fade.xy, seed), fade.z) - 1.0;
}

float perlin_corner(ivec3 cell, vec3 offset, ivec3 corner, int seed) {
    return dot(lattice_gradient(cell + corner, seed), offset - vec3(corner));
}

float perlin_layer(ivec3 cell, vec3 offset, vec2 fade, int seed) {
    return mix(
        mix(perlin_corner(cell, offset, ivec3(0, 0, 0), seed), perlin_corner(cell, offset, ivec3(1, 0, 0), seed), fade.x),
        mix(perlin_corner(cell, offset, ivec3(0, 1, 0), seed), perlin_corner(cell, offset, ivec3(1, 1, 0), seed), fade.x),
        fade.y);
}

float perlin_noise(vec3 p, int seed, int period) {
    vec3 cell = floor(p), offset = p - cell, fade = quintic(offset);
    float near = perlin_layer(ivec3(ivec2(cell.xy), wrap_layer(cell.z, period)), offset, fade.xy, seed);
    float far = perlin_layer(ivec3(ivec2(cell.xy), wrap_layer(cell.z + 1.0, period)), offset - vec3(0.0, 0.0, 1.0), fade.xy, seed);
    return clamp(1.5 * mix(near, far, fade.z), -1.0, 1.0);
}

vec4 simplex_corner(vec3 corner, vec3 offset, int seed, int period) {
    // Corners one step apart along the long diagonal differ only in the third of these coordinates.
    vec3 gradient = lattice_gradient(ivec3(ivec2(corner.xy - corner.z), wrap_layer(corner.z, period)), seed);
    offset -= dot(offset, vec3(1.0 / 6.0));
    float falloff = max(0.5 - dot(offset, offset), 0.0), rise = dot(gradient, offset);
    return falloff * falloff * vec4(falloff * gradient - 6.0 * rise * offset, falloff * rise);
}

// Simplex noise in w, and its derivatives in xyz (which cost nothing when unused).
// The lattice stands on its long diagonal: slices across z show no grain, and z can have any whole period.
vec4 simplex_slope(vec3 p, int seed, int period) {
    const mat3 onto_diagonal = mat3(0.78867513, -0.21132487, -0.57735027,
                                    -0.21132487, 0.78867513, -0.57735027,
                                    1.0, 1.0, 1.0);
    vec3 skewed = onto_diagonal * p, cell = floor(skewed), offset = skewed - cell;
    vec3 leads = vec3(greaterThanEqual(offset.xy, offset.yz), offset.z > offset.x);
    vec3 second = min(leads, 1.0 - leads.zxy), third = max(leads, 1.0 - leads.zxy);
    vec4 sum = simplex_corner(cell, offset, seed, period)
             + simplex_corner(cell + second, offset - second, seed, period)
             + simplex_corner(cell + third, offset - third, seed, period)
             + simplex_corner(cell + 1.0, offset - 1.0, seed, period);
    return 30.0 * vec4((sum.xyz - dot(sum.xyz, vec3(1.0 / 6.0))) * onto_diagonal, sum.w);
}

float simplex_noise(vec3 p, int seed, int period) { return clamp(simplex_slope(p, seed, period).w, -1.0, 1.0); }

// Points scattered over the xy plane, one a cell, which wander as z advances.
// Gives the distances to the nearest and the second nearest, and a random number that belongs to the nearest.
vec3 cellular(vec3 p, int seed, int period) {
    vec3 cell = floor(p), offset = p - cell;
    int now = wrap_layer(cell.z, period), next = wrap_layer(cell.z + 1.0, period);
    float progress = smoothstep(0.0, 1.0, offset.z);
    vec2 nearest = vec2(8.0), owner = vec2(0.0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 neighbor = vec2(x, y);
            ivec2 at = ivec2(cell.xy + neighbor);
            vec2 spot = mix(random2(hash(ivec3(at, now), seed)), random2(hash(ivec3(at, next), seed)), progress);
            // Points keep off the walls, so that a nearer one cannot hide beyond these nine cells.
            vec2 apart = neighbor + 0.15 + 0.7 * spot - offset.xy;
            float squared = dot(apart, apart);
            owner = squared < nearest.x ? neighbor : owner;
            nearest = vec2(min(nearest.x, squared), clamp(squared, nearest.x, nearest.y));
        }
    }
    return vec3(sqrt(nearest), random(hash(ivec3(ivec2(cell.xy + owner), -1), seed)));
}

float value_noise(vec3 p, int seed) { return value_noise(p, seed, NOISE_ENDLESS); }
float perlin_noise(vec3 p, int seed) { return perlin_noise(p, seed, NOISE_ENDLESS); }
float simplex_noise(vec3 p, int seed) { return simplex_noise(p, seed, NOISE_ENDLESS); }
vec4 simplex_slope(vec3 p, int seed) { return simplex_slope(p, seed, NOISE_ENDLESS); }
vec3 cellular(vec3 p, int seed) { return cellular(p, seed, NOISE_ENDLESS); }

// Octaves of simplex noise, each twice as fine and half as strong as the last.
float fbm(vec3 p, int octaves, int seed) {
    float sum = 0.0, weight = 1.0, total = 0.0;
    for (int octave = 0; octave < octaves; octave++) {
        sum += weight * simplex_noise(p / weight + 0.37 * float(octave), seed + octave);
        total += weight;
        weight *= 0.5;
    }
    return sum / max(total, 1.0);
}

// A flow with no sources or sinks: what it carries swirls and never bunches up.
vec3 curl_noise(vec3 p, int seed) {
    vec3 x = simplex_slope(p, seed).xyz, y = simplex_slope(p, seed + 1).xyz, z = simplex_slope(p, seed + 2).xyz;
    return vec3(z.y - y.z, x.z - z.x, y.x - x.y);
}
