// Turn the picture over, left for right or top for bottom.
uniform bool horizontal;  // true Swap left and right.
uniform bool vertical;    // false Swap top and bottom.

vec2 warp(vec2 uv) { return mix(uv, 1.0 - uv, bvec2(horizontal, vertical)); }
