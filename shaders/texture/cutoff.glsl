// Keep, fully opaque, the pixels whose alpha reaches a level. After rank or scatter, things vanish one by one as it rises.
// filter: nearest
#include "lib/color.glsl"
uniform float cutoff;    // 128 [0, 255] The lowest alpha that stays, out of 255. The ladder runs from 70 to 245.
uniform float stride;    // 0 [0, 25] min=0 Rounds the cutoff to multiples of this, so that it takes few distinct values.
uniform float softness;  // 0 [0, 40] min=0 Fades things in over this many levels below the cutoff.
uniform float level;     // := floor(cutoff / stride + 0.5) * stride if stride > 0 else cutoff

vec4 recolor(vec4 c) {
    // A tenth of a level's grace, since half-floats do not hold n / 255 exactly.
    float above = c.a * 255.0 + 0.1 - level;
    float kept = softness > 0.0 ? smoothstep(-softness, 0.0, above) : step(0.0, above);
    return c.a > 0.0 ? vec4(unpremultiply(c).rgb, 1.0) * kept : vec4(0.0);
}
