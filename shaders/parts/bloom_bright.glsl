// What is brighter than the threshold, at half size. Each pixel is judged before it is averaged, so sparks count.
#include "lib/color.glsl"
uniform sampler2D image;
uniform float threshold;
uniform float softness;

vec3 bright(vec2 uv) {
    vec3 rgb = clamp(texture(image, uv).rgb, 0.0, 1e4);
    float value = pick_channel(vec4(rgb, 1.0), 6), knee = clamp(value - threshold + 0.5 * softness, 0.0, softness);
    return rgb * max(value - threshold, 0.5 * knee * knee / max(softness, 1e-6)) / max(value, 1e-6);
}

vec4 source(vec2 uv) {
    vec2 a = 0.25 / uResolution, b = vec2(a.x, -a.y);
    return vec4(0.25 * (bright(uv + a) + bright(uv - a) + bright(uv + b) + bright(uv - b)), 1.0);
}
