// Fill, border and background of a shape, from its signed distance in heights.
#include "lib/color.glsl"
#include "lib/space.glsl"

vec4 paint_shape(float signed_distance, float softness, float border, vec4 fill, vec4 ink, vec4 background, vec2 size) {
    float edge = max(softness, 1.0 / size.y);
    float outer = inside(signed_distance, edge), inner = inside(signed_distance + border, edge);
    return over(premultiply(fill) * inner + premultiply(ink) * (outer - inner), premultiply(background));
}
