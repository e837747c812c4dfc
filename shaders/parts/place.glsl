// One image over another, pixel for pixel, seen through a window.
#include "lib/color.glsl"
vec4 below(vec2 uv);
uniform sampler2D image;
uniform vec2 corner;  // Where its bottom left goes, in pixels.
uniform vec4 window;  // Left, bottom, right and top, in pixels.

vec4 source(vec2 uv) {
    vec2 pixel = uv * uResolution, within = (pixel - corner) / vec2(textureSize(image, 0));
    bool shows = pixel == clamp(pixel, window.xy, window.zw) && within == clamp(within, 0.0, 1.0);
    return over(texture(image, within) * float(shows), below(uv));
}
