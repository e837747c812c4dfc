// Barrel or pincushion distortion, by the radial terms of the Brown-Conrady model.
// extend: zero
#include "lib/space.glsl"
uniform float distortion;  // 0.3 [-1, 1] Above 0 bulges like a fisheye; below 0 pinches.
uniform float edges;       // 0 [-1, 1] More of the same, felt mostly near the corners.
uniform float zoom;        // 1 [0.5, 2] Enlarges the result.
uniform bool fill;         // true Zoom just enough that no empty border shows.
uniform vec2 center;       // (0.5, 0.5) [0, 1] The lens's axis.

// `squared` is the squared distance from the axis, with the frame's corners at 1.
float spread(float squared) { return 1.0 + squared * (distortion + squared * edges); }

vec2 warp(vec2 uv) {
    vec2 p = to_plane(uv, center, uResolution), corner = 0.5 * frame_extent(uResolution);
    float unit = dot(corner, corner), nearest_edge = min(corner.x, corner.y);
    float widest = fill ? max(spread(1.0), spread(nearest_edge * nearest_edge / unit)) : 1.0;
    return to_uv(p * spread(dot(p, p) / unit) / nonzero(zoom * widest), center, uResolution);
}
