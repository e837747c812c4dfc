// How Ritmolux shows any scene: exposure, a shoulder that takes white to 0.8, and a level of dither.
#include "lib/color.glsl"
#include "lib/hash.glsl"
uniform float exposure;  // 1 [0, 4] min=0 Multiplies the light, before the highlights roll off.

vec4 recolor(vec4 c, vec2 uv) {
    vec3 light = linear_from_srgb(max(c.rgb, 0.0)) * exposure;
    float peak = max(light.r, max(light.g, light.b));
    if (peak > 0.6) light *= (1.0 - 0.16 / (peak - 0.2)) / peak;
    float dither = (random(hash(ivec2(uv * uResolution), 0)) - 0.5) / 255.0;
    return vec4(max(srgb_from_linear(light) + dither, 0.0), c.a);
}
