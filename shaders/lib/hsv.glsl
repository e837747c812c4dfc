// Hue, saturation and value, each 0 to 1. Hue wraps, and value may pass 1.

vec3 hsv_from_rgb(vec3 rgb) {
    float high = max(rgb.r, max(rgb.g, rgb.b));
    float chroma = high - min(rgb.r, min(rgb.g, rgb.b));
    vec2 sector = high == rgb.r ? vec2(0.0, rgb.g - rgb.b)
                : high == rgb.g ? vec2(2.0, rgb.b - rgb.r)
                                : vec2(4.0, rgb.r - rgb.g);
    float hue = fract((sector.x + sector.y / max(chroma, 1e-20)) / 6.0);
    return vec3(hue, high > 0.0 ? chroma / high : 0.0, high);
}

vec3 rgb_from_hsv(vec3 hsv) {
    vec3 sixths_from_primary = 6.0 * abs(fract(hsv.x - vec3(0.0, 1.0, 2.0) / 3.0 + 0.5) - 0.5);
    return hsv.z * (1.0 - hsv.y * clamp(sixths_from_primary - 1.0, 0.0, 1.0));
}
