// Rings. Größe: any.
// extend: mirror
#include "included.glsl"
#include "lib/hash.glsl"
#define COUNT 3
#define TWICE(x) \
    ((x) * 2.0)
struct Ring { float radius; vec2 at; };
vec4 image(vec2 uv);           // The picture.
uniform float rings;           // 2.5 [1, 40] min=0 unit=heights group="The look" Rings across the frame.
uniform vec2 center;           // (0.25, 0.5) A vector.
uniform vec3 tint;             // #ff8800 A colour.
uniform int mode;              // add {over, add} A menu.
uniform bool invert = true;
uniform float weights[COUNT];  // [0.5, 2, 1] An array.
uniform sampler2D colors;      // palette=ember A palette.
uniform float phase;           // := mod(time * rings + 0.25, 1) * inputs.image.width
uniform float pump;            // =time+0.5 An expression.

vec4 source(vec2 uv) {
    Ring ring = Ring(distance(uv, center), center);
    /* A comment
       of two lines. */
#if COUNT > 2
    float t = halved(TWICE(ring.radius)) * rings * weights[0] + phase;
#endif
    return texture(colors, vec2(fract(t), 0.5)) * vec4(tint, 1.0) * pump + image(uv) + float(invert) * float(mode);
}
