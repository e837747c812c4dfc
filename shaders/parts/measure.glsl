// Sums over one block of an image's pixels.
#include "lib/color.glsl"
uniform sampler2D image;
uniform int block;
layout(location = 0) out vec4 colors;
layout(location = 1) out vec4 extremes;  // the least and the most luminance, and the count of pixels
layout(location = 2) out vec4 moments;   // x and y weighted by brightness, that weight, and the luminance

void main() {
    ivec2 size = textureSize(image, 0), first = ivec2(gl_FragCoord.xy) * block, last = min(first + block, size);
    colors = moments = vec4(0.0);
    extremes = vec4(3e38, -3e38, 0.0, 0.0);
    for (int y = first.y; y < last.y; y++) {
        for (int x = first.x; x < last.x; x++) {
            vec4 color = texelFetch(image, ivec2(x, y), 0);
            float light = luminance(color.rgb);
            colors += color;
            extremes.xyz = vec3(min(extremes.x, light), max(extremes.y, light), extremes.z + 1.0);
            moments += vec4(vec3((vec2(x, y) + 0.5) / vec2(size), 1.0) * max(light, 0.0), light);
        }
    }
}
