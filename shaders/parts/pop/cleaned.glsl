// For state, in a `void point()`: what is not finite becomes 0, and `ng_cleaned` puts a notice on the node.
#include "parts/pop/finite.glsl"

vec4 cleaned(vec4 v) {
    ng_cleaned = ng_cleaned || !all(finite(v));
    return finite_or_zero(v);
}
vec3 cleaned(vec3 v) { return cleaned(v.xyzz).xyz; }
vec2 cleaned(vec2 v) { return cleaned(v.xyyy).xy; }
float cleaned(float v) { return cleaned(vec4(v)).x; }
