// An image centred on transparent black, on whole pixels.
vec4 image(vec2 uv);
uniform vec2 filled;  // The pixels that it covers.

vec4 source(vec2 uv) {
    vec2 within = (uv * uResolution - floor(0.5 * (uResolution - filled))) / filled;
    vec4 color = image(within);
    return within == clamp(within, 0.0, 1.0) ? color : vec4(0.0);
}
