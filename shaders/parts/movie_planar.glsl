// A decoded frame's luma and chroma, as RGB.
vec4 luma(vec2 uv);
vec4 chroma(vec2 uv);
uniform mat4 conversion;
uniform vec4 offset;

vec4 source(vec2 uv) {
    vec4 color = conversion * vec4(luma(uv).r, chroma(uv).rg, 1.0) + offset;
    return vec4(clamp(color.rgb, 0.0, 1.0), 1.0);
}
