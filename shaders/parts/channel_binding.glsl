// A picture as a Shadertoy channel's settings change it.
#include "lib/color.glsl"
vec4 image(vec2 uv);
uniform bool flip;    // false Puts the top row at the bottom, as the site does without vflip.
uniform bool decode;  // false Turns sRGB into linear light.

vec4 source(vec2 uv) {
    vec4 c = image(vec2(uv.x, flip ? 1.0 - uv.y : uv.y));
    return decode ? vec4(linear_from_srgb(c.rgb), c.a) : c;
}
