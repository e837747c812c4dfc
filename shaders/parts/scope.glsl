// Channels as glowing traces.
uniform sampler2D traces;
uniform int count;
uniform float zero;

vec4 source(vec2 uv) {
    float y = (uv.y - 0.1) / 0.8, pixel = fwidth(y), across = fwidth(uv.x);
    vec3 color = vec3(0.055, 0.065, 0.08) + 0.13 * (1.0 - smoothstep(0.0, pixel, abs(y - zero)));
    for (int index = 0; index < count; index++) {
        float row = (float(index) + 0.5) / float(textureSize(traces, 0).y);
        float before = texture(traces, vec2(uv.x - across, row)).r, after = texture(traces, vec2(uv.x + across, row)).r;
        float gap = max(max(min(before, after) - y, y - max(before, after)), 0.0);
        vec3 ink = 0.62 + 0.38 * cos(6.2832 * (0.38 + 0.382 * float(index) - vec3(0.0, 0.333, 0.667)));
        bool under = (y - zero) * (y - after) < 0.0;
        color = mix(color, ink, max(1.0 - smoothstep(0.5 * pixel, 1.5 * pixel, gap), under ? 0.12 : 0.0));
    }
    return vec4(color, 1.0);
}
