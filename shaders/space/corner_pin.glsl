// Pin the picture's corners to four points, in true perspective: for projection mapping and screen inserts.
// extend: zero
uniform vec2 bottom_left;   // (0, 0) [0, 1] Where that corner goes.
uniform vec2 bottom_right;  // (1, 0) [0, 1] Where that corner goes.
uniform vec2 top_right;     // (1, 1) [0, 1] Where that corner goes.
uniform vec2 top_left;      // (0, 1) [0, 1] Where that corner goes.

vec2 warp(vec2 uv) {
    // In homogeneous coordinates, u = 0 and u = 1 are two lines, and every other u is a blend of them; so is v.
    vec3 a = vec3(bottom_left, 1.0), b = vec3(bottom_right, 1.0), c = vec3(top_right, 1.0), d = vec3(top_left, 1.0);
    vec3 left = cross(a, d), bottom = cross(a, b), diagonal = cross(b, d), p = vec3(uv, 1.0);
    vec3 far = vec3(dot(left, c), dot(bottom, c), dot(diagonal, c));
    vec3 share = vec3(dot(left, p), dot(bottom, p), dot(diagonal, p)) * far.yzx * far.zxy;
    float weight = share.x + share.y - share.z;
    // Corners in a line, or a point on the horizon, show nothing.
    return abs(weight) > 1e-12 ? clamp(share.xy / weight, -1e4, 1e4) : vec2(-1.0);
}
