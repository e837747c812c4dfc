// Turns an image of ranks into the alpha of a picture. A negative rank is outside the region.
#include "lib/color.glsl"
uniform sampler2D ranks;
vec4 color(vec2 uv);
uniform float low, high, count;
uniform bool whole;
uniform bool colored;  // := inputs.color.wired

vec4 source(vec2 uv) {
    ivec2 size = textureSize(ranks, 0);
    float rank = texelFetch(ranks, min(ivec2(uv * vec2(size)), size - 1), 0).r;
    float rung = count > 1.0 ? low + (high - low) * floor(rank * count) / (count - 1.0) : high;
    vec3 rgb = unpremultiply(color(uv)).rgb;
    return rank < 0.0 ? vec4(0.0) : premultiply(vec4(colored ? rgb : vec3(1.0), (whole ? floor(rung + 0.5) : rung) / 255.0));
}
