// Push pixels about by a second image.
#include "lib/color.glsl"
#include "lib/space.glsl"
vec4 image(vec2 uv);     // The picture to move.
vec4 map(vec2 uv);       // Above the midpoint reads from further right, or further up. Where it is transparent nothing moves.
uniform float amount;    // 0.1 [-1, 1] unit=heights How far a difference of 1 from the midpoint reaches.
uniform vec2 weight;     // (1, 1) [-1, 1] Scales the push across and up.
uniform float midpoint;  // 0.5 [0, 1] The map's value that moves nothing.
uniform int horizontal;  // red {luminance, red, green, blue, alpha, average, maximum} The channel that pushes across.
uniform int vertical;    // green {luminance, red, green, blue, alpha, average, maximum} The channel that pushes up.
uniform float spread;    // 1 [0, 2] Scales where each pixel reads from, about the middle. At 0 the map alone decides.

vec4 source(vec2 uv) {
    vec4 m = map(uv);
    vec2 rest = midpoint * vec2(horizontal == 4 ? 1.0 : m.a, vertical == 4 ? 1.0 : m.a);
    vec2 push = vec2(pick_channel(m, horizontal), pick_channel(m, vertical)) - rest;
    return image(uv + (uv - 0.5) * (spread - 1.0) + amount * weight * push / frame_extent(uResolution));
}
