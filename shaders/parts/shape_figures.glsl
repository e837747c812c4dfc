// The five built-in figures. Each gives its coordinate d, and the length over which d rises by 1.
#include "parts/shape_plane.glsl"

uniform int shape;
uniform float points, star_valley, star_curve, star_jitter;
uniform bool star_exact;

float segment_distance(vec2 p, vec2 from, vec2 to) {
    vec2 edge = to - from, offset = p - from;
    return length(offset - edge * clamp(dot(offset, edge) / max(dot(edge, edge), 1e-20), 0.0, 1.0));
}

// Which corner or spike a point belongs to, and the point as that one sees it: along +x, and mirrored to y >= 0.
float own_spike(vec2 p) { return mod(floor(angle_of(p) * points / TAU + 0.5) + 0.5, points) - 0.5; }

vec2 seen_from_spike(vec2 p, float spike) {
    vec2 q = rotate(p, -spike * TAU / points);
    return vec2(q.x, abs(q.y));
}

vec2 polygon(vec2 p) {
    vec2 q = seen_from_spike(p, own_spike(p)), normal = direction(PI / points);
    float scaled = dot(q, normal) / normal.x;
    float outside = 1.0 + segment_distance(q, vec2(1.0, 0.0), normal * normal.x) / normal.x;
    return vec2(copies || scaled < 1.0 ? scaled : outside, normal.x);
}

float spike_length(float spike) {
    uint state = uint(spike + 0.5) * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return 1.0 + star_jitter * (float((word >> 22u ^ word) >> 8u) / 8388608.0 - 1.0);
}

// The distance from q to one side of a spike, q's size as a multiple of that side's, and the side's distance from 0.
vec3 spike_side(vec2 q, float reach) {
    vec2 tip = vec2(reach, 0.0), valley = star_valley * direction(PI / points);
    vec2 control = (1.0 - star_curve) * 0.5 * (tip + valley), from = tip;
    vec3 found = vec3(1e30, 0.0, 1e30);
    float stride = star_curve == 0.0 ? 1.0 : 0.125;
    for (float along = stride; along <= 1.0; along += stride) {
        vec2 to = mix(mix(tip, control, along), mix(control, valley, along), along);
        found.xz = min(found.xz, vec2(segment_distance(q, from, to), segment_distance(vec2(0.0), from, to)));
        found.y = cross2(from, q) >= 0.0 ? cross2(q, to - from) / cross2(from, to) : found.y;
        from = to;
    }
    return found;
}

vec2 star(vec2 p) {
    float spike = own_spike(p);
    vec3 own = spike_side(seen_from_spike(p, spike), spike_length(spike));
    if (copies) return vec2(own.y, 1.0);
    float nearest = own.x, inradius = own.z;
    if (star_jitter != 0.0) {
        inradius = spike_side(vec2(0.0), 1.0).z;
        for (float other = 0.0; other < points && star_exact; other++) {
            nearest = min(nearest, spike_side(seen_from_spike(p, other), spike_length(other)).x);
        }
    } else if (!star_exact && star_curve == 0.0) {
        vec2 valley = star_valley * direction(PI / points);
        float to_line = valley.y / distance(valley, vec2(1.0, 0.0));
        return vec2(own.y < 1.0 ? own.y : 1.0 + nearest / to_line, to_line);
    }
    return vec2(1.0 + (own.y < 1.0 ? -nearest : nearest) / inradius, inradius);
}

vec2 heart(vec2 p) {
    const vec2 origin = vec2(0.0, 0.552), lobe = vec2(0.25, 0.75);
    const float radius = 0.35355339, inradius = 0.41421356;
    vec2 ray = 0.65 * vec2(abs(p.x), p.y), q = origin + ray;
    if (copies) {
        float ahead = dot(ray, lobe - origin), room = radius * radius - dot(lobe - origin, lobe - origin);
        float to_lobe = (sqrt(ahead * ahead + room * dot(ray, ray)) - ahead) / room;
        bool meets_lobe = ray.y >= 0.0 || ray.x + ray.y >= (1.0 - origin.y) * to_lobe;
        return vec2(meets_lobe ? to_lobe : (ray.x - ray.y) / origin.y, 1.0);
    }
    float to_side = min(distance(q, vec2(0.0, 1.0)), distance(q, vec2(0.5 * max(q.x + q.y, 0.0))));
    float outward = q.x + q.y > 1.0 ? distance(q, lobe) - radius : q.y > q.x ? -to_side : to_side;
    return vec2(1.0 + outward / inradius, inradius / 0.65);
}

vec4 source(vec2 uv) {
    vec2 p = figure_point(uv);
    if (shape == 0) return coordinate(vec2(length(p), 1.0));
    if (shape == 1) return coordinate(vec2(abs(length(p) - 0.7) / 0.3, 0.3));
    return coordinate(shape == 2 ? polygon(p) : shape == 3 ? star(p) : heart(p));
}
