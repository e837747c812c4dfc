// Repeat the picture in a grid.
#include "lib/space.glsl"
uniform vec2 count;     // (2, 2) [1, 16] Copies across and up.
uniform vec2 offset;    // (0, 0) [-1, 1] Slides the grid, in tiles.
uniform float stagger;  // 0 [0, 1] Shifts each row against the one below, in tiles: 0.5 lays bricks.
uniform int reflected;  // none {none, horizontal, vertical, both} Flip every other copy, which hides the seams.

vec2 warp(vec2 uv) {
    vec2 p = uv * count - offset;
    p.x -= stagger * floor(p.y);
    return mix(fract(p), zigzag(p), bvec2(reflected == 1 || reflected == 3, reflected >= 2));
}
