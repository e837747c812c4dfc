// Reduce to a few levels, and trade the bands for a fine pattern that averages to the true tone.
#include "lib/color.glsl"
#include "lib/hash.glsl"
uniform int levels;   // 4 [2, 256] min=2 Values a channel may take. 256 hides the banding of 8-bit output.
uniform int pattern;  // bayer {bayer, even, random} A woven 8 x 8 grid; an even scatter with no clumps; white noise.
uniform float cell;   // 1 [1, 16] min=1 unit=pixels The size of one dot.

float threshold(ivec2 at) {
    if (pattern == 2) return random(hash(at, 0));
    // Roberts's R2 sequence, in 32-bit fixed point.
    if (pattern == 1) return random(uint(at.x) * 3242174889u + uint(at.y) * 2447445414u);
    int rank = 0;
    for (int bit = 0; bit < 3; bit++) rank = rank * 4 + (((at.x ^ at.y) >> bit) & 1) * 2 + ((at.y >> bit) & 1);
    return (float(rank) + 0.5) / 64.0;
}

vec4 recolor(vec4 c, vec2 uv) {
    float steps = float(levels - 1);
    vec3 rgb = clamp(unpremultiply(c).rgb, 0.0, 1.0) * steps + threshold(ivec2(floor(uv * uResolution / cell)));
    return premultiply(vec4(min(floor(rgb) / steps, 1.0), c.a));
}
