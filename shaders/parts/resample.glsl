// Resample along one axis. When shrinking, the kernel widens to take in every pixel, so nothing aliases.
#include "lib/space.glsl"
uniform sampler2D image;
uniform vec2 axis;
uniform int method;  // linear {linear, cubic, lanczos, area, nearest}

float sinc(float x) { return x < 1e-3 ? 1.0 : sin(PI * x) / (PI * x); }

// The weight of a pixel `apart` pixels from the middle of a footprint `stride` wide.
float weight(float apart, float stride) {
    float x = apart / max(stride, 1.0);
    if (method == 0) return max(1.0 - x, 0.0);
    if (method == 1) return x < 1.0 ? (1.5 * x - 2.5) * x * x + 1.0 : x < 2.0 ? -0.5 * (x - 1.0) * (x - 2.0) * (x - 2.0) : 0.0;
    if (method == 2) return x < 3.0 ? sinc(x) * sinc(x / 3.0) : 0.0;
    return clamp(0.5 * stride + 0.5 - apart, 0.0, min(stride, 1.0));
}

vec4 source(vec2 uv) {
    if (method == 4) return texture(image, uv);
    float count = dot(vec2(textureSize(image, 0)), axis), stride = count / dot(uResolution, axis);
    float middle = dot(uv, axis) * count, total = 0.0;
    float reach = method == 3 ? 0.5 * stride + 0.5 : float(method + 1) * max(stride, 1.0);
    vec4 sum = vec4(0.0);
    for (float at = max(ceil(middle - reach - 0.5), 0.0) + 0.5; at < min(middle + reach, count); at++) {
        float share = weight(abs(at - middle), stride);
        sum += share * textureLod(image, mix(uv, vec2(at / count), axis), 0.0);
        total += share;
    }
    sum /= total;
    // The sharper kernels ring, which must not take alpha out of its range.
    return method == 1 || method == 2 ? sum * step(0.0, sum.a) / max(sum.a, 1.0) : sum;
}
