// A drawn outline as a shape field's figure.
#include "parts/shape_outline.glsl"
#include "parts/shape_plane.glsl"

uniform sampler2D table;
uniform float inradius;

vec4 source(vec2 uv) {
    vec2 p = figure_point(uv);
    return coordinate(copies ? vec2(outline_multiple(table, p), 1.0) : vec2(1.0 + outline_distance(table, p) / inradius, inradius));
}
