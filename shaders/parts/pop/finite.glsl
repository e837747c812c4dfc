// By their bits, since a compiler may assume that isnan() is false.
bvec4 finite(vec4 v) { return lessThan(floatBitsToUint(v) & 0x7fffffffu, uvec4(0x7f800000u)); }
bool finite(vec3 v) { return all(finite(v.xyzz)); }

vec4 finite_or_zero(vec4 v) { return mix(vec4(0.0), v, finite(v)); }
vec3 finite_or_zero(vec3 v) { return finite_or_zero(v.xyzz).xyz; }
vec2 finite_or_zero(vec2 v) { return finite_or_zero(v.xyyy).xy; }
float finite_or_zero(float v) { return finite_or_zero(vec4(v)).x; }
