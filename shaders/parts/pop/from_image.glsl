#include "parts/pop/surface.glsl"
#include "lib/color.glsl"
uniform sampler2D image;  // The picture, or the data.
uniform float relief;     // 0.2 [-1, 1] How far white stands out along +z.
uniform float threshold;  // 0 [0, 1] Pixels darker than this give no point.
uniform float aspect;

void point() {
    vec4 color = texture(image, across());
    P = vec3((across() - 0.5) * vec2(aspect, 1.0), luminance(color.rgb) * relief);
    N = vec3(0.0, 0.0, 1.0);
    Tex = vec3(across(), 0.0);
    Color = unpremultiply(color);
    Alive = uint(threshold <= 0.0 || luminance(color.rgb) >= threshold);
}
