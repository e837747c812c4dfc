// Colour and alpha. Images hold sRGB-encoded colour, premultiplied by alpha.
#include "lib/hsv.glsl"

float luminance(vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }

vec4 premultiply(vec4 straight) { return vec4(straight.rgb * straight.a, straight.a); }

// Where alpha is 0 the colour is left as it is.
vec4 unpremultiply(vec4 c) { return vec4(c.rgb * (c.a > 0.0 ? 1.0 / c.a : 1.0), c.a); }

vec4 over(vec4 top, vec4 bottom) { return top + bottom * (1.0 - top.a); }

// One number from a pixel, for a menu that reads {luminance, red, green, blue, alpha, average, maximum}.
float pick_channel(vec4 c, int channel) {
    if (channel == 0) return luminance(c.rgb);
    if (channel == 1) return c.r;
    if (channel == 2) return c.g;
    if (channel == 3) return c.b;
    if (channel == 4) return c.a;
    if (channel == 5) return (c.r + c.g + c.b) / 3.0;
    return max(c.r, max(c.g, c.b));
}

// pow() is undefined below zero; this mirrors the curve there.
vec3 signed_pow(vec3 x, float exponent) { return sign(x) * pow(max(abs(x), 1e-30), vec3(exponent)); }

vec3 linear_from_srgb(vec3 c) {
    return mix(pow(max((c + 0.055) / 1.055, 1e-6), vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045)));
}

vec3 srgb_from_linear(vec3 c) {
    return mix(1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
}
