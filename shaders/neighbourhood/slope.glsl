// Which way the picture gets brighter: across in red, up in green. Feed it to displace for glass, ripples and flow.
#include "lib/color.glsl"
vec4 image(vec2 uv);     // Read as a height.
uniform float strength;  // 0.05 [0, 1] Multiplies the slope, which is the change in value over one frame height.
uniform float radius;    // 1 [0.5, 16] min=0.01 unit=pixels How far to either side the samples are.
uniform int channel;     // luminance {luminance, red, green, blue, alpha, average, maximum} What is measured.
uniform float midpoint;  // 0.5 [0, 1] The value that means flat.
uniform int vector;      // gradient {gradient, curl} Point uphill, or along the contours with the hill on the left.

float rise(vec2 uv, vec2 reach) {
    return pick_channel(image(uv + reach), channel) - pick_channel(image(uv - reach), channel);
}

vec4 source(vec2 uv) {
    vec2 reach = radius / uResolution;
    vec2 slope = strength * vec2(rise(uv, vec2(reach.x, 0.0)), rise(uv, vec2(0.0, reach.y))) / (2.0 * reach.y);
    return vec4(midpoint + vec3(vector == 0 ? slope : vec2(slope.y, -slope.x), 0.0), 1.0);
}
