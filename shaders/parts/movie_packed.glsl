// A decoded frame of four channels, as premultiplied RGB. `movie` puts its constants first.

vec4 recolor(vec4 texel) {
    vec4 color = CONVERSION * texel + OFFSET;
    color = BOUNDED ? clamp(color, 0.0, 1.0) : color;
    return STRAIGHT ? vec4(color.rgb * color.a, color.a) : color;
}
