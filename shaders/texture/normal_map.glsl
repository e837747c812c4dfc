// Turn a height field into a normal map: red is right, green is up, blue leaves the surface.
#include "lib/color.glsl"
uniform sampler2D image;  // The heights, as brightness.
uniform float strength;   // 0.03 [0, 1] How high white stands above black, as a share of the tile's side.
uniform int radius;       // 1 [1, 8] min=1 max=64 unit=pixels How far apart the slope is measured. More is smoother.
uniform bool wrap;        // true Read across the edges, so that a height that tiles gives a map that tiles.
uniform int convention;   // opengl {opengl, directx} DirectX has green pointing down.

float height_at(vec2 pixel, vec2 size) {
    vec2 inside = wrap ? mod(pixel, size) : clamp(pixel, vec2(0.5), size - 0.5);
    return luminance(texelFetch(image, ivec2(inside), 0).rgb);
}

vec4 source(vec2 uv) {
    vec2 size = vec2(textureSize(image, 0)), pixel = floor(uv * size) + 0.5, rise = vec2(0.0);
    // Central differences, each blurred across its own direction.
    for (float side = -1.0; side <= 1.0; side++) {
        vec2 across = float(radius) * vec2(1.0, side), up = across.yx;
        rise += (2.0 - abs(side)) * vec2(height_at(pixel + across, size) - height_at(pixel + across * vec2(-1.0, 1.0), size),
                                         height_at(pixel + up, size) - height_at(pixel + up * vec2(1.0, -1.0), size));
    }
    vec2 slope = strength * rise * size / (8.0 * float(radius));
    return vec4(0.5 + 0.5 * normalize(vec3(-slope.x, convention == 0 ? -slope.y : slope.y, 1.0)), 1.0);
}
