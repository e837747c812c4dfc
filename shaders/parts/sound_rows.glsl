// Sound as Shadertoy has it: the spectrum, and above it the waveform centred on 0.5.
vec4 blend(vec4 spectrum, vec4 waveform, vec2 uv) {
    return vec4(vec3(uv.y < 0.5 ? spectrum.r : 0.5 + 0.5 * waveform.r), 1.0);
}
