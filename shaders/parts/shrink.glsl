// A small picture of a large one: sixteen samples a pixel, whatever the scale.
uniform sampler2D image;

vec4 source(vec2 uv) {
    vec2 spread = max(1.0 / uResolution - 1.0 / vec2(textureSize(image, 0)), 0.0);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 16; i++) sum += texture(image, uv + (vec2(i % 4, i / 4) - 1.5) / 4.0 * spread);
    return sum / 16.0;
}
