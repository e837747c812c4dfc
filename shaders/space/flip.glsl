// Turn the picture over, left for right or top for bottom.
uniform bool horizontal;  // true Swap left and right.
uniform bool vertical;    // false Swap top and bottom.
uniform bool transpose;   // false Exchange rows and columns first. Give the node a size to match.

vec2 warp(vec2 uv) {
    vec2 at = mix(uv, 1.0 - uv, bvec2(horizontal, vertical));
    return transpose ? at.yx : at;
}
