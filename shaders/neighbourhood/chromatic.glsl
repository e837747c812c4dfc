// Part red from blue, as a cheap lens or a misregistered print does.
#include "lib/space.glsl"
vec4 image(vec2 uv);   // The picture to split.
uniform float amount;  // 0.01 [-0.1, 0.1] unit=heights How far red and blue move from green: everywhere, or half a height from the centre.
uniform int mode;      // radial {radial, linear} Red moves out from the centre, or along the angle.
uniform vec2 center;   // (0.5, 0.5) [0, 1] Where a radial split is nil.
uniform float angle;   // 0 [-180, 180] unit=degrees Turns the way that red moves.
uniform vec2 turn;     // := (cos(radians(angle)), sin(radians(angle)))

vec4 source(vec2 uv) {
    vec2 way = mode == 0 ? rotate(2.0 * to_plane(uv, center, uResolution), turn) : turn;
    vec2 shift = amount * way / frame_extent(uResolution);
    vec4 red = image(uv - shift), green = image(uv), blue = image(uv + shift);
    return vec4(red.r, green.g, blue.b, max(red.a, max(green.a, blue.a)));
}
