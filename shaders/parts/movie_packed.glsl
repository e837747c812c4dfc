// A decoded frame of four channels, as premultiplied RGB.
uniform mat4 conversion;
uniform vec4 offset;
uniform bool straight;
uniform bool bounded;

vec4 recolor(vec4 texel) {
    vec4 color = conversion * texel + offset;
    color = bounded ? clamp(color, 0.0, 1.0) : color;
    return straight ? vec4(color.rgb * color.a, color.a) : color;
}
