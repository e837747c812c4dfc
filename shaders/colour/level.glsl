// Brightness, contrast, gamma, range and opacity, applied in the order listed.
#include "lib/color.glsl"
#include "lib/space.glsl"
uniform float invert;      // 0 [0, 1] Fades to the negative.
uniform float black;       // 0 [0, 1] The input value that becomes black.
uniform float white;       // 1 [0, 1] The input value that becomes white.
uniform float brightness;  // 1 [0, 4] Multiplies the colour.
uniform float gamma;       // 1 [0.1, 4] min=0.05 Above 1 lifts the middle tones; below 1 sinks them.
uniform float contrast;    // 1 [0, 4] Spreads values away from middle grey.
uniform vec3 low;          // (0, 0, 0) [0, 1] group=Output What black becomes, in red, green and blue.
uniform vec3 high;         // (1, 1, 1) [0, 1] group=Output What white becomes.
uniform int limit;         // floor {none, floor, both} group=Output Keep every value; raise those below 0; or also lower those above 1.
uniform float opacity;     // 1 [0, 1] min=0 group=Output Fades the picture to transparent.
uniform int values;        // color {color, data} group=Output Work on unpremultiplied colour, or on the stored numbers as they are.

vec4 recolor(vec4 c) {
    vec3 rgb = values == 0 ? unpremultiply(c).rgb : c.rgb;
    rgb = (rgb + invert * (1.0 - 2.0 * rgb) - black) * (brightness / nonzero(white - black));
    if (gamma != 1.0) rgb = signed_pow(clamp(rgb, -65504.0, 65504.0), 1.0 / gamma);
    rgb = low + (high - low) * ((rgb - 0.5) * contrast + 0.5);
    rgb = clamp(rgb, limit == 0 ? -65504.0 : 0.0, limit == 2 ? 1.0 : 65504.0);  // The most that a half-float holds.
    return values == 0 ? premultiply(vec4(rgb, c.a * opacity)) : vec4(rgb, c.a) * opacity;
}
