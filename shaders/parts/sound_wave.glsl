// A waveform as ISF has it, centred on 0.5. Each column holds its strongest sample; a single one, the level.
uniform sampler2D samples;

vec4 source(vec2 uv) {
    float count = float(textureSize(samples, 0).x), each = max(count / uResolution.x, 1.0), peak = 0.0;
    for (float k = 0.5; k < each; k++) {
        float value = texelFetch(samples, ivec2(uv.x * count + k - 0.5 * each, 0), 0).r;
        if (abs(value) > abs(peak)) peak = value;
    }
    return vec4(vec3(0.5 + 0.5 * (uResolution.x < 2.0 ? abs(peak) : peak)), 1.0);
}
