// Coordinates in which shapes stay round: lengths are fractions of the frame's height.
// `size` is the frame in pixels, usually uResolution.

const float PI = 3.14159265359;
const float TAU = 6.28318530718;

vec2 frame_extent(vec2 size) { return vec2(size.x / size.y, 1.0); }

// From uv to heights measured from `center` (itself in uv), and back.
vec2 to_plane(vec2 uv, vec2 center, vec2 size) { return (uv - center) * frame_extent(size); }
vec2 to_uv(vec2 p, vec2 center, vec2 size) { return p / frame_extent(size) + center; }

vec2 direction(float angle) { return vec2(cos(angle), sin(angle)); }

// Counter-clockwise, by an angle in radians or by that angle's direction().
vec2 rotate(vec2 p, vec2 turn) { return vec2(turn.x * p.x - turn.y * p.y, turn.y * p.x + turn.x * p.y); }
vec2 rotate(vec2 p, float angle) { return rotate(p, direction(angle)); }

// atan() is undefined at the origin; this gives 0 there.
float angle_of(vec2 p) { return atan(p.y, p == vec2(0.0) ? 1.0 : p.x); }

// Positive when b lies to the left of a.
float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }

// Rises from 0 to 1 and falls back, with period 2.
float zigzag(float x) { return 1.0 - abs(mod(x, 2.0) - 1.0); }
vec2 zigzag(vec2 x) { return 1.0 - abs(mod(x, 2.0) - 1.0); }

// Something safe to divide by.
float nonzero(float x) { return abs(x) < 1e-6 ? 1e-6 : x; }
vec2 nonzero(vec2 x) { return vec2(nonzero(x.x), nonzero(x.y)); }

// How much of a pixel lies inside an outline, from its signed distance (negative inside) and the edge's width.
float inside(float signed_distance, float edge) { return clamp(0.5 - signed_distance / edge, 0.0, 1.0); }

float box_distance(vec2 p, vec2 half_size) {
    vec2 beyond = abs(p) - half_size;
    return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
}
