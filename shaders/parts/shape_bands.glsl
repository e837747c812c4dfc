// The colour of each of a shape field's bands, a texel each, so that a pixel need filter nothing to find two of them.
uniform sampler2D inks;
uniform float palette_steps;

vec4 source(vec2 uv) {
    vec2 size = vec2(textureSize(inks, 0));
    float u = fract((floor(uv.x * uResolution.x) - 0.5) / max(palette_steps, 2.0));
    return textureLod(inks, vec2(u * (size.x - 2.0) + 1.0, 0.5) / size, 0.0);
}
