// A kernel along one axis. Each tap's weight is the kernel's area over it.
#include "lib/space.glsl"
uniform sampler2D image;
uniform int kernel;  // catmull {catmull, gaussian, box, triangle, hann, blackman}
uniform float taps;
uniform vec2 stride;  // In pixels.

// The area from the middle out to v, where the kernel ends at 1.
float area(float signed_v) {
    float v = min(abs(signed_v), 1.0), x = 1.5 * v;
    float found = kernel == 0 ? v + v * v * v * (0.375 * v - 2.5 / 3.0)
        : kernel == 1 ? tanh(x * (1.12838 + 0.10278 * x * x))  // The error function, within 0.0004.
        : kernel == 2 ? v
        : kernel == 3 ? v - 0.5 * v * v
        : kernel == 4 ? v + sin(PI * v) / PI
        : 0.42 * v + 0.5 * sin(PI * v) / PI + 0.08 * sin(TAU * v) / TAU;
    return sign(signed_v) * found;
}

vec4 source(vec2 uv) {
    float reach = 0.5 * ceil(taps), before = -area(1.0);
    vec4 sum = vec4(0.0);
    for (float at = 0.5 - reach; at < reach; at++) {
        float after = area(2.0 * (at + 0.5) / taps);
        sum += (after - before) * textureLod(image, uv + at * stride / uResolution, 0.0);
        before = after;
    }
    return sum / (2.0 * area(1.0));
}
