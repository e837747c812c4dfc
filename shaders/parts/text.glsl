// Place and colour a block of type. Moving, turning or tinting it does not set it again.
#include "lib/color.glsl"
#include "lib/space.glsl"
uniform sampler2D ink;
uniform vec2 anchor;  // The point of the block, in its pixels from the bottom left, that goes to the centre.
uniform vec2 center;
uniform vec4 color;
uniform vec4 background;
uniform vec2 turn_back;  // := (cos(radians(rotation)), -sin(radians(rotation)))

vec4 source(vec2 uv) {
    vec2 pixel = rotate((uv - center) * uResolution, turn_back) + anchor;
    return over(premultiply(color) * texture(ink, pixel / vec2(textureSize(ink, 0))).r, premultiply(background));
}
