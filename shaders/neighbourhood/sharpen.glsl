// Crisp up fine detail with an unsharp mask.
#include "lib/color.glsl"
vec4 image(vec2 uv);      // The picture to sharpen.
uniform float amount;     // 1 [0, 5] How much of the detail is added again.
uniform float radius;     // 1 [0.5, 4] min=0 unit=pixels The size of that detail.
uniform float threshold;  // 0 [0, 0.2] min=0 Differences smaller than this, such as noise, are left alone.

vec4 source(vec2 uv) {
    // Four reads between pixels make a 3 x 3 binomial blur.
    vec2 a = 0.5 * radius / uResolution, b = vec2(a.x, -a.y);
    vec4 soft = unpremultiply(0.25 * (image(uv + a) + image(uv - a) + image(uv + b) + image(uv - b)));
    vec4 c = unpremultiply(image(uv));
    vec3 detail = c.rgb - soft.rgb;
    detail -= clamp(detail, -threshold, threshold);
    return premultiply(vec4(max(c.rgb + amount * detail, min(c.rgb, 0.0)), c.a));
}
