// A decoded frame's luma and chroma, as RGB. `movie` puts its constants first.
vec4 luma(vec2 uv);
vec4 chroma(vec2 uv);

vec4 source(vec2 uv) {
    vec4 color = CONVERSION * vec4(luma(uv).r, chroma(uv).rg, 1.0) + OFFSET;
    return vec4(clamp(color.rgb, 0.0, 1.0), 1.0);
}
