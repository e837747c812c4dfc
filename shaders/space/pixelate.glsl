// Rebuild the picture from large squares or hexagons, each the colour of its middle.
#include "lib/space.glsl"
uniform float cells;  // 32 [2, 200] min=0.5 Cells in the frame's height.
uniform int shape;    // square {square, hexagon} The cells' shape.

vec2 warp(vec2 uv) {
    vec2 p = to_plane(uv, vec2(0.5), uResolution) * cells, middle = floor(p) + 0.5;
    if (shape == 1) {
        // A honeycomb's centres are two rectangular grids, one in the gaps of the other.
        const vec2 pitch = vec2(1.7320508, 1.0);
        vec2 a = (floor(p / pitch) + 0.5) * pitch, b = floor(p / pitch + 0.5) * pitch;
        middle = dot(p - a, p - a) < dot(p - b, p - b) ? a : b;
    }
    return to_uv(middle / cells, vec2(0.5), uResolution);
}
