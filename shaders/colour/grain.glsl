// Film grain: strongest in the middle tones, and fresh on every frame of film.
#include "lib/color.glsl"
#include "lib/hash.glsl"
#include "lib/space.glsl"
uniform float amount;      // 0.05 [0, 0.3] min=0 The grain's standard deviation in middle grey.
uniform float coarseness;  // 0.001 [0.0005, 0.01] min=0 unit=heights The size of a grain; never less than a pixel.
uniform float chroma;      // 0.2 [0, 1] min=0 max=1 From grey grain to a different grain in each channel.
uniform float rate;        // 24 [0, 60] min=0 New patterns a second; 0 holds still.
uniform int seed;          // 0 [0, 100] Picks another grain.
uniform float exposure;    // := 0 if rate == 0 else mod(floor(time * rate + 0.000001), 65536)

vec4 recolor(vec4 c, vec2 uv) {
    vec2 grains = uResolution / max(coarseness * uResolution.y, 1.0);
    uint bits = hash(ivec3(ivec2(floor(uv * grains)), int(exposure)), seed);
    // Two even draws sum to a bell of variance 1/6; the weights keep that variance at any chroma.
    vec4 bell = (random4(bits) - random4(hash(bits))) * sqrt(6.0);
    vec3 speck = sqrt(1.0 - chroma) * bell.a + sqrt(chroma) * bell.rgb;
    vec3 rgb = unpremultiply(c).rgb, tone = clamp(rgb, 0.0, 1.0);
    return premultiply(vec4(rgb + amount * speck * 4.0 * tone * (1.0 - tone), c.a));
}
