// From a shape field's coordinate d to colour: bands, contours and stroke, filtered over the pixel's footprint.
#include "lib/color.glsl"

vec4 figure(vec2 uv);
uniform sampler2D inks;  // The palette in linear light. Each row is blurred twice as widely as the last, up to the mean.
uniform sampler2D band_inks;  // Texel k is the band that ends at edge k.
uniform float gamma, color_span, color_center, palette_steps, rings, ring_spacing, saturation, stroke;
uniform float palette_contour, contour_width;
uniform vec4 contour_color;
uniform bool cutout;

vec4 ink(float u, float width) {
    vec2 size = vec2(textureSize(inks, 0));
    float entries = size.x - 2.0, row = log2(max(width * entries, 1.0));
    return textureLod(inks, vec2(fract(u) * entries + 1.0, row + 0.5) / size, 0.0);
}

vec4 source(vec2 uv) {
    vec2 found = figure(uv).rg;
    float d = found.x, diamond = max(fwidth(d), 1e-5), across = abs(dFdx(d));
    float pixel = length(vec2(across, diamond - across));

    float span = ring_spacing > 0.0 ? found.y / ring_spacing : rings;
    span = span > 0.0 ? span / max(palette_steps, 1.0) : color_span;
    // The footprint keeps clear of d = 0, or the far end of the palette would show along a figure's ridge.
    vec2 ends = max(d, pixel) + vec2(-0.5, 0.5) * pixel;
    ends = (gamma == 1.0 ? ends : min(pow(ends, vec2(gamma)), 1e9)) - float(ring_spacing > 0.0);
    float u = 0.5 * (ends.x + ends.y) * span + fract(color_center);
    // Where float32 has no fraction left, the palette has long since turned to its mean.
    float width = abs(u) > 65536.0 ? 1.0 : abs((ends.y - ends.x) * span);

    float bands = max(palette_steps, 2.0), edge = round(u * bands), past = u * bands - edge;
    float band_width = max(width * bands, 1e-7);
    int index = int(clamp(mod(edge + 0.5, bands), 0.0, 63.5));
    vec4 below = texelFetch(band_inks, ivec2(index, 0), 0), above = texelFetch(band_inks, ivec2(index + 1, 0), 0);
    vec4 banded = mix(below, above, clamp((past + 1e-7) / band_width + 0.5, 0.0, 1.0));
    float line = 1.0 - smoothstep(0.0, max(contour_width * band_width * diamond / pixel, 1e-5), abs(past));
    line *= float(any(greaterThanEqual(abs(above - below), vec4(0.5 / 255.0))));
    banded = mix(banded, vec4(contour_color.rgb, 1.0), palette_contour * contour_color.a * line);

    // Bands too thin to draw give way to the smooth palette, and a palette too tight to draw, to its mean.
    float fade = palette_steps < 2.0 ? 1.0 : smoothstep(0.25, 0.5, band_width);
    vec4 c = unpremultiply(mix(banded, ink(u, width * (1.0 + 2.0 * smoothstep(0.1, 0.4, width))), fade));
    c.rgb = max(mix(vec3(dot(c.rgb, vec3(0.299, 0.587, 0.114))), c.rgb, saturation), 0.0);

    float on_stroke = stroke > 0.0 ? 1.0 - smoothstep(0.0, 1.0, (abs(d - 1.0) - stroke) / (2.0 * diamond) + 0.5) : 1.0;
    float covered = stroke > 0.0 ? on_stroke : clamp((1.0 - d) / pixel + 0.5, 0.0, 1.0);
    return premultiply(vec4(srgb_from_linear(cutout ? c.rgb : c.rgb * on_stroke), cutout ? c.a * covered : c.a));
}
