// The mean of each block of pixels. One bilinear sample is the mean of four.
uniform sampler2D image;
uniform float block;   // The side of a block, an even number.
uniform float margin;  // Blocks that lie beyond each edge.

vec4 source(vec2 uv) {
    vec2 texel = 1.0 / vec2(textureSize(image, 0));
    vec2 corner = (floor(uv * uResolution) - margin) * block;
    float count = min(0.5 * block, 128.0), stride = block / count;
    vec4 sum = vec4(0.0);
    for (float y = 0.5; y < count; y++) {
        for (float x = 0.5; x < count; x++) sum += textureLod(image, (corner + vec2(x, y) * stride) * texel, 0.0);
    }
    return sum / (count * count);
}
