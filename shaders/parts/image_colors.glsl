// A file's values as we store them.
#include "lib/color.glsl"
uniform bool linear;
uniform bool straight;    // The file's colour is not multiplied by its alpha...
uniform bool multiplies;  // ...and is to be.

vec4 recolor(vec4 c) {
    float held = straight || c.a <= 0.0 ? 1.0 : c.a;
    vec3 color = linear ? srgb_from_linear(c.rgb / held) * held : c.rgb;
    return vec4(multiplies ? color * c.a : color, c.a);
}
