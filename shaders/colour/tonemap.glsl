// Roll light brighter than white off smoothly, as film does, instead of clipping it.
#include "lib/color.glsl"
uniform int curve;       // aces {aces, reinhard, exponential, clip} Narkowicz's fit to ACES is contrasty; the next two are gentle.
uniform float exposure;  // 0 [-4, 4] min=-20 max=20 unit=stops Each stop doubles the light.
uniform int encoding;    // srgb {srgb, linear} What the input holds: ordinary colour, or linear light such as an EXR file's.

vec3 rolled_off(vec3 light) {
    if (curve == 0) return light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    if (curve == 1) return light / (1.0 + light);
    if (curve == 2) return 1.0 - exp(-light);
    return light;
}

vec4 recolor(vec4 c) {
    vec3 rgb = clamp(unpremultiply(c).rgb, 0.0, 65504.0);
    vec3 light = min((encoding == 0 ? linear_from_srgb(rgb) : rgb) * exp2(exposure), 1e9);
    return premultiply(vec4(srgb_from_linear(min(rolled_off(light), 1.0)), c.a));
}
