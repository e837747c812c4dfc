// Colour bars over a grey ramp, with a ring and a grid that show any stretch.
vec4 source(vec2 uv) {
    int bar = 7 - int(uv.x * 8.0);
    vec3 color = uv.y < 0.2 ? vec3(uv.x) : 0.12 + 0.68 * vec3((ivec3(bar) >> ivec3(1, 2, 0)) & 1);
    vec2 p = (uv - 0.5) * uResolution;
    float cell = uResolution.y / 10.0, line = max(uResolution.y / 360.0, 1.0);
    vec2 grid = abs(fract(p / cell + 0.5) - 0.5) * cell;
    color *= mix(0.75, 1.0, clamp(min(grid.x, grid.y) - 0.5 * line + 0.5, 0.0, 1.0));
    return vec4(mix(vec3(1.0), color, clamp(abs(length(p) - 4.0 * cell) - line, 0.0, 1.0)), 1.0);
}
