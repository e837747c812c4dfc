// Cells around scattered sites, measured on a torus so that the picture tiles: the basis of rubble and cracked ground.
#include "lib/hash.glsl"
#include "lib/space.glsl"
uniform float cells;    // 8 [1, 64] min=1 max=1024 Cells along one metre.
uniform float metres;   // 1 [0.25, 8] min=0.01 max=100 The tile's real height. A wall 6 m high takes 6 / metres repeats.
uniform float jitter;   // 1 [0, 1] min=0 max=1 From a square grid to sites anywhere in their squares.
uniform vec2 offset;    // (0, 0) [-1, 1] Slides the sites, in tiles.
uniform int seed;       // 0 Picks another arrangement.
uniform int port;       // := 0
uniform float rows;     // := clamp(floor(cells * metres + 0.5), 1, 2048)

// The distances to the nearest site and the second nearest, in heights; the nearest's number; and its random tone.
vec4 nearest_sites(vec2 uv) {
    vec2 grid = vec2(max(floor(rows * uResolution.x / uResolution.y + 0.5), 1.0), rows);
    vec2 p = fract(uv - offset) * grid, spacing = frame_extent(uResolution) / grid, nearest = vec2(1e30);
    ivec2 owner = ivec2(0);
    // Either of the two nearest can lie two squares away, but no further.
    for (float y = -2.0; y <= 2.0; y++) {
        for (float x = -2.0; x <= 2.0; x++) {
            ivec2 square = ivec2(mod(floor(p) + vec2(x, y) + 0.5, grid));
            vec2 apart = (vec2(x, y) + 0.5 + jitter * (random2(hash(square, seed)) - 0.5) - fract(p)) * spacing;
            float squared = dot(apart, apart);
            owner = squared < nearest.x ? square : owner;
            nearest = vec2(min(nearest.x, squared), clamp(squared, nearest.x, nearest.y));
        }
    }
    return vec4(sqrt(nearest), float(owner.y) * grid.x + float(owner.x), random(hash(hash(owner, seed))));
}

vec4 source(vec2 uv) {
    vec4 found = nearest_sites(uv);
    float ports[6] = float[](found.x * rows, found.x, found.y, found.y - found.x, found.z, found.w);
    return vec4(vec3(ports[port]), 1.0);
}
