// Mix blurs of a quarter, a half and all of the radius, so that the variance is what each pixel asks for.
#include "lib/color.glsl"
#include "lib/space.glsl"
vec4 sharp(vec2 uv);
vec4 quarter(vec2 uv);
vec4 halfway(vec2 uv);
vec4 full(vec2 uv);
vec4 map(vec2 uv);
uniform int channel;  // luminance {luminance, red, green, blue, alpha, average, maximum}
uniform vec2 range;

vec4 source(vec2 uv) {
    float share = clamp((pick_channel(map(uv), channel) - range.x) / nonzero(range.y - range.x), 0.0, 1.0);
    vec3 on = clamp((share * share - vec3(0.0, 0.0625, 0.25)) / vec3(0.0625, 0.1875, 0.75), 0.0, 1.0);
    return mix(mix(mix(sharp(uv), quarter(uv), on.x), halfway(uv), on.y), full(uv), on.z);
}
