#include "lib/color.glsl"
uniform int mode;  // maximum {maximum, over, add, average}
uniform float kept;

vec4 blend(vec4 now, vec4 before) {
    vec4 faded = before * kept;
    if (mode == 0) return max(now, faded);
    if (mode == 1) return over(now, faded);
    if (mode == 2) return min(now + faded, vec4(vec3(65504.0), 1.0));
    return now * (1.0 - kept) + faded;
}
