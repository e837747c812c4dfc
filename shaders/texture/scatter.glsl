// Stamp a picture many times over a tile. Each copy has its own alpha, a rung of the ladder that cutoff climbs.
// filter: mipmap
#include "lib/color.glsl"
#include "lib/hash.glsl"
#include "lib/space.glsl"
uniform sampler2D stamp;  // What to scatter: the part that is at least half opaque. Unwired, a leaf.
uniform int count;        // 176 [1, 2000] min=1 max=65536 How many copies.
uniform float scale;      // 0.16 [0.01, 0.5] min=0.001 max=1 unit=heights A copy's height. At most 20 times the copies' spacing.
uniform float variety;    // 0.35 [0, 1] min=0 max=1 How much smaller a copy may be.
uniform float rotation;   // 0 [-180, 180] unit=degrees Turns every copy.
uniform float spin;       // 1 [0, 1] How much each copy turns at random; 1 is any way at all.
uniform float shade;      // 0.4 [0, 1] min=0 max=1 How much darker a copy may be.
uniform float low;        // 70 [1, 255] min=1 max=255 The alpha, out of 255, of the first copy to vanish.
uniform float high;       // 245 [1, 255] min=1 max=255 The alpha of the last.
uniform int seed;         // 0 Picks another arrangement.
uniform bool stamped;     // := inputs.stamp.wired
uniform float slimness;   // := inputs.stamp.width / inputs.stamp.height if inputs.stamp.wired else 1
uniform float rows;       // := max(1, floor(sqrt(count / aspect) + 0.5))
uniform float mask;       // := 2 ** ceil(log2(count + sqrt(count / aspect) + 2)) - 1

// A shuffle of 0..cells-1: a reversible scramble of the bits, repeated until it lands in range.
int shuffled(int cell, int cells) {
    uint x = uint(cell), key = hash(uint(seed)), fold = uint(max(log2(mask) * 0.5, 1.0));
    do {
        for (uint turn = 0u; turn < 3u; turn++) {
            x = (x * 0x2c1b3c6du + (key >> (8u * turn))) & uint(mask);
            x ^= x >> fold;
        }
    } while (x >= uint(cells));
    return int(x);
}

vec4 leaf(vec2 at) {
    vec2 p = vec2(abs(at.x - 0.5), at.y);
    float vein = min(p.x * 3.0, abs(fract(6.0 * (p.y - p.x)) - 0.5) / 6.0 + 0.012);
    float blade = 0.27 * sin(PI * pow(max(p.y, 1e-6), 0.75));
    return vec4(vec3(0.95 - 0.25 * (1.0 - smoothstep(0.0, 0.035, vein)) - 0.3 * p.x / (blade + 0.01) * p.x), 1.0) * step(p.x, blade);
}

vec4 source(vec2 uv) {
    vec2 grid = vec2(ceil((float(count) - 0.5) / rows), rows), spacing = frame_extent(uResolution) / grid;
    float height = min(scale, 20.0 * min(spacing.x, spacing.y) / max(slimness, 1.0));
    vec2 reach = ceil(0.5 * height * length(vec2(slimness, 1.0)) / spacing), home = floor(uv * grid);
    float detail = log2(max(float(textureSize(stamp, 0).y) / (height * uResolution.y), 1.0)), top = -1.0;
    vec3 color = vec3(0.0);
    for (float y = -reach.y; y <= reach.y; y++) {
        for (float x = -reach.x; x <= reach.x; x++) {
            vec2 cell = home + vec2(x, y);
            ivec2 wrapped = ivec2(mod(cell + 0.5, grid));
            uint bits = hash(wrapped, seed);
            vec3 luck = random3(hash(bits));
            vec2 p = rotate((uv * grid - cell - random2(bits)) * spacing, -radians(rotation) - TAU * spin * (luck.x - 0.5));
            vec2 at = 0.5 + p / (height * (1.0 - 0.99 * variety * luck.y) * vec2(slimness, 1.0));
            vec4 found = stamped ? textureLod(stamp, at, detail) : leaf(at);
            float order = float(shuffled(wrapped.y * int(grid.x) + wrapped.x, int(grid.x * grid.y)));
            // The highest rung wins, which is the same as painting them in ascending order.
            if (at == clamp(at, 0.0, 1.0) && found.a >= 0.5 && order < float(count) && order > top) {
                top = order;
                color = unpremultiply(found).rgb * (1.0 - shade * luck.z);
            }
        }
    }
    float rung = count > 1 ? floor(min(low, high) + abs(high - low) * top / float(count - 1) + 0.5001) : high;
    return top < 0.0 ? vec4(0.0) : premultiply(vec4(color, rung / 255.0));
}
