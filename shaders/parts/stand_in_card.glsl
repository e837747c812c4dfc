// What an imported shader's input shows until it is fed: gradients, edges and fine detail.
uniform int serial;  // 0 [0, 4] Each input has its own colours and pattern, so that a transition shows.

vec4 source(vec2 uv) {
    vec2 p = (uv - 0.5) * uResolution / uResolution.y;
    float turn = float(serial), radius = length(p);
    vec3 color = 0.5 + 0.5 * cos(6.2832 * (0.7 * uv.x + 0.38 * turn + vec3(0.0, 0.33, 0.67)));
    color *= 0.25 + 0.75 * uv.y;
    vec2 cell = floor(p * (8.0 + 4.0 * turn));
    color *= 0.8 + 0.2 * mod(cell.x + cell.y, 2.0);
    vec3 disc = vec3(0.5 + 0.5 * cos(radius * radius * 400.0 + 3.1416 * turn));
    return vec4(mix(disc, color, clamp((radius - 0.3) * uResolution.y + 0.5, 0.0, 1.0)), 1.0);
}
