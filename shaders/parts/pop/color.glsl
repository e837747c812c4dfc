// VALUE stands for the number that is read from the attribute.
uniform vec2 range;         // (-0.5, 0.5) [-2, 2] The values at the palette's two ends.
uniform sampler2D palette;  // palette=sunset The colours, and their alpha.
uniform int mode;           // replace {replace, multiply} What to do with any colour that the points have.

void point() {
    float span = range.y - range.x;
    vec4 color = texture(palette, vec2(span == 0.0 ? step(range.x, VALUE) : (VALUE - range.x) / span, 0.5));
    Color = mode == 0 ? color : Color * color;
}
