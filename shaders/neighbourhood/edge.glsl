// Draw the outlines in a picture, by the Sobel operator.
#include "lib/color.glsl"
vec4 image(vec2 uv);     // The picture to trace.
uniform float strength;  // 2 [0, 10] min=0 At 1, a step from black to white just draws a full line.
uniform float black;     // 0 [0, 1] Edges weaker than this are dropped.
uniform float radius;    // 1 [0.5, 8] min=0 unit=pixels How far apart the samples are; wider draws thicker lines.
uniform int channel;     // luminance {luminance, red, green, blue, alpha, average, maximum} What is traced.
uniform vec4 color;      // #ffffff The lines' colour.
uniform int behind;      // black {black, nothing, picture} What the lines are drawn on.

float at(vec2 uv, float x, float y) { return pick_channel(image(uv + vec2(x, y) * radius / uResolution), channel); }

vec4 source(vec2 uv) {
    float rising = at(uv, 1.0, 1.0) - at(uv, -1.0, -1.0), falling = at(uv, 1.0, -1.0) - at(uv, -1.0, 1.0);
    vec2 sobel = vec2(rising + falling + 2.0 * (at(uv, 1.0, 0.0) - at(uv, -1.0, 0.0)),
                      rising - falling + 2.0 * (at(uv, 0.0, 1.0) - at(uv, 0.0, -1.0)));
    vec4 line = premultiply(color) * clamp(0.25 * strength * length(sobel) - black, 0.0, 1.0);
    return over(line, behind == 2 ? image(uv) : vec4(0.0, 0.0, 0.0, behind == 0 ? 1.0 : 0.0));
}
