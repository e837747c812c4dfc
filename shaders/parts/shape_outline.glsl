// A drawn outline. Measuring to every segment at every pixel would be slow, and a baked distance rounds corners.
// So a table holds the segment nearest to each place, and a pixel measures exactly to the four around it.
#include "lib/space.glsl"

// The table is even out to here, and beyond it squeezes the rest of the plane into its margin, keeping directions.
const float EVEN_REACH = 1.25, EVEN_SHARE = 0.75;

vec2 table_place(vec2 p) {
    float far = max(max(abs(p.x), abs(p.y)) / EVEN_REACH, 1.0);
    return 0.5 + 0.5 * p / (far * EVEN_REACH) * (1.0 - (1.0 - EVEN_SHARE) / far);
}

vec2 table_point(vec2 place) {
    vec2 s = 2.0 * place - 1.0;
    float edge = max(max(abs(s.x), abs(s.y)), EVEN_SHARE);
    return s / edge * EVEN_REACH * (1.0 - EVEN_SHARE) / (1.0 - edge);
}

// The squared distance to a segment; a slightly smaller figure to compare by; and which side p is on, left being > 0.
// Two segments tie at their corner, and the one that p faces more squarely wins, since its side is the true one.
vec3 measure(vec2 p, vec4 segment) {
    vec2 edge = segment.zw - segment.xy, offset = p - segment.xy;
    float inverse_square = 1.0 / max(dot(edge, edge), 1e-20), side = cross2(edge, offset);
    vec2 apart = offset - edge * clamp(dot(offset, edge) * inverse_square, 0.0, 1.0);
    float squared = dot(apart, apart);
    return vec3(squared, squared - 1e-4 * side * side * inverse_square, side);
}

vec3 nearer(vec3 a, vec3 b) { return b.y < a.y ? b : a; }

// Negative inside. Each segment in the table has the inside on its left.
float outline_distance(sampler2D table, vec2 p) {
    float side = float(textureSize(table, 0).x);
    vec2 place = clamp(table_place(p) * side, 0.501, side - 0.501);
    ivec2 own = ivec2(place), other = own + ivec2(step(0.5, fract(place)) * 2.0 - 1.0);
    vec4 segment = texelFetch(table, own, 0);
    vec3 best = nearer(nearer(measure(p, segment), measure(p, texelFetch(table, other, 0))),
                       nearer(measure(p, texelFetch(table, ivec2(own.x, other.y), 0)),
                              measure(p, texelFetch(table, ivec2(other.x, own.y), 0))));
    float size = sqrt(best.x);
    // Away from the outline, p is on the same side as its texel's centre, and that side was counted out in full.
    vec2 center = table_point((vec2(own) + 0.5) / side);
    float left = size > 6.0 / side ? cross2(segment.zw - segment.xy, center - segment.xy) : best.z;
    return left > 0.0 ? -size : size;
}

// p's size as a multiple of the outline's in that direction. `rays` holds the farthest segment at each angle.
float outline_multiple(sampler2D rays, vec2 p) {
    float count = float(textureSize(rays, 0).x), place = fract(angle_of(p) / TAU) * count - 0.5;
    vec2 best = vec2(1e6 * length(p), 1e30);
    for (float next = 0.0; next < 2.0; next++) {
        vec4 segment = texelFetch(rays, ivec2(mod(floor(place) + next + 0.5, count), 0), 0);
        vec2 edge = segment.zw - segment.xy;
        float along = cross2(segment.xy, p) / cross2(p, edge), overshoot = abs(along - clamp(along, 0.0, 1.0));
        float multiple = length(p) / max(length(segment.xy + edge * clamp(along, 0.0, 1.0)), 1e-6);
        if (edge != vec2(0.0) && overshoot < best.y) best = vec2(multiple, overshoot);
    }
    return best.x;
}
