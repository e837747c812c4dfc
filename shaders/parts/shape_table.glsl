// Fills one of the tables of shape_outline.glsl by visiting every segment. It runs again only while the outline morphs.
#include "parts/shape_outline.glsl"

uniform sampler2D segments;  // A segment a texel; the second row is where it morphs to.
uniform float morph;
uniform bool morphs, copies;

vec4 source(vec2 uv) {
    vec2 p = copies ? direction(TAU * uv.x) : table_point(uv);
    vec3 best = vec3(1e30);
    bool is_inside = false;
    vec4 chosen = vec4(0.0);
    ivec2 size = textureSize(segments, 0);
    for (int index = 0; index < size.x; index++) {
        vec4 segment = texelFetch(segments, ivec2(index, 0), 0);
        if (morphs) segment = segment * (1.0 - morph) + texelFetch(segments, ivec2(index, 1), 0) * morph;
        vec3 found = measure(p, segment);
        bool rising = segment.w > p.y;
        is_inside = is_inside != ((segment.y > p.y) != rising && found.z > 0.0 == rising);
        if (copies) {
            float reach = cross2(segment.xy, segment.zw) / cross2(p, segment.zw - segment.xy);
            bool crosses = cross2(p, segment.xy) > 0.0 != cross2(p, segment.zw) > 0.0 && reach > 0.0;
            found.y = crosses ? -reach : 1e30;
        }
        if (found.y < best.y && segment.xy != segment.zw) {
            best = found;
            chosen = segment;
        }
    }
    return best.z > 0.0 == is_inside ? chosen : chosen.zwxy;
}
