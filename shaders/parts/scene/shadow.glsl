// Shadow maps hold depth along the light's view. `shape` is how much a map spans, and how soft its edges are.

// How much of a light arrives, from four filtered comparisons. A map of six sides has them in a row.
float ng_lit_share(sampler2D depths, vec2 at, float side, float depth, float softness) {
    vec2 size = vec2(textureSize(depths, 0));
    float share = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        vec2 texel = (at * 0.5 + 0.5) * size.y + (vec2(tap & 1, tap >> 1) - 0.5) * softness;
        texel = clamp(texel, 0.5, size.y - 0.51) + vec2(side * size.y, 0.0) - 0.5;
        vec4 lit = step(depth, textureGather(depths, (floor(texel) + 1.0) / size));
        vec2 part = fract(texel);
        share += mix(mix(lit.w, lit.z, part.x), mix(lit.x, lit.y, part.x), part.y);
    }
    return share / 4.0;
}

// A surface is lifted by as many texels as are compared, so that it does not shade itself.
float ng_lift(sampler2D depths, vec2 shape) { return (2.0 + shape.y) * 1.6 * shape.x / float(textureSize(depths, 0).y); }

float ng_sun_shadow(sampler2D depths, mat4 views[1], vec2 shape, vec3 p, vec3 n) {
    float lift = ng_lift(depths, shape);
    vec3 seen = (views[0] * vec4(p + n * lift, 1.0)).xyz;
    vec2 at = seen.xy / shape.x;
    float outside = smoothstep(0.95, 1.0, max(abs(at.x), abs(at.y)));
    return mix(ng_lit_share(depths, at, 0.0, -seen.z - 0.3 * lift, shape.y), 1.0, outside);
}

float ng_point_shadow(sampler2D depths, mat4 views[6], vec2 shape, vec3 p, vec3 n) {
    float lift = ng_lift(depths, shape) * length((views[0] * vec4(p, 1.0)).xyz), side = 0.0;
    vec3 seen = vec3(0.0);
    for (int k = 0; k < 6; k++) {
        vec3 from_side = (views[k] * vec4(p + n * lift, 1.0)).xyz;
        side = from_side.z < seen.z ? float(k) : side;
        seen = from_side.z < seen.z ? from_side : seen;
    }
    return ng_lit_share(depths, seen.xy / (shape.x * max(-seen.z, 1e-18)), side, -seen.z - 0.3 * lift, shape.y);
}
