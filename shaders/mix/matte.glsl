// Show one image where a mask is white, and another where it is black.
#include "lib/color.glsl"
vec4 image(vec2 uv);       // Shown where the mask is 1.
vec4 background(vec2 uv);  // Shown where it is 0.
vec4 mask(vec2 uv);        // Chooses between them.
uniform int channel;       // luminance {luminance, red, green, blue, alpha, average, maximum} The part of the mask that is read. Transparent counts as black.
uniform bool invert;       // false Swap the two images.

vec4 source(vec2 uv) {
    float shown = clamp(pick_channel(mask(uv), channel), 0.0, 1.0);
    return mix(background(uv), image(uv), invert ? 1.0 - shown : shown);
}
