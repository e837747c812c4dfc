// Recolour by brightness, through a palette or a second image.
#include "lib/color.glsl"
#include "lib/space.glsl"
vec4 image(vec2 uv);        // The picture to recolour.
uniform sampler2D table;    // If wired, a line through it takes the palette's place.
uniform sampler2D palette;  // palette=ember The colours, from dark to light.
uniform int channel;        // luminance {luminance, red, green, blue, alpha, average, maximum, each} What picks the colour. With each, red, green and blue look themselves up.
uniform vec2 range;         // (0, 1) [0, 1] The values that pick the first and the last colour.
uniform float phase;        // 0 [-1, 1] Slides the colours along.
uniform int repeat;         // hold {hold, repeat, mirror} What comes after the last colour.
uniform float amount;       // 1 [0, 1] Fades from the picture to its new colours.
uniform int values;         // color {color, data} With data, stored numbers pick stored numbers, and the range spans the table from edge to edge.
uniform vec4 line;          // (0, 0.5, 1, 0.5) [0, 1] Where in the table the colours begin (u, v), and where they end.
uniform float tabled;       // := inputs.table.wired
uniform float slide;        // := phase if repeat == 'hold' else mod(phase, 2)

vec4 entry(float value) {
    float t = (value - range.x) / nonzero(range.y - range.x) + slide;
    t = repeat == 0 ? clamp(t, 0.0, 1.0) : repeat == 1 ? fract(t) : zigzag(t);
    if (tabled == 0.0) return premultiply(texture(palette, vec2(t, 0.5)));
    float entries = float(textureSize(table, 0).x);
    vec2 at = mix(line.xy, line.zw, t);
    return texture(table, values == 0 ? vec2((at.x * (entries - 1.0) + 0.5) / entries, at.y) : at);
}

vec4 source(vec2 uv) {
    vec4 c = image(uv), straight = unpremultiply(c);
    if (values == 1) {
        return mix(c, channel < 7 ? entry(pick_channel(c, channel)) : vec4(entry(c.r).r, entry(c.g).g, entry(c.b).b, c.a), amount);
    }
    vec4 found = channel < 7 ? entry(pick_channel(straight, channel))
        : vec4(unpremultiply(entry(straight.r)).r, unpremultiply(entry(straight.g)).g, unpremultiply(entry(straight.b)).b, 1.0);
    return mix(c, channel == 4 ? found : found * c.a, amount);
}
