// Darken, or tint, towards the corners.
#include "lib/space.glsl"
uniform float amount;     // 0.6 [0, 1] How much of the colour the far corners take.
uniform float radius;     // 0.7 [0, 1.5] min=0 Where the fade is half done; the corners are at 1.
uniform float softness;   // 0.8 [0, 2] min=0 The width of the fade.
uniform float roundness;  // 1 [0, 1] min=0 max=1 From an oval of the frame's shape to a circle.
uniform vec2 center;      // (0.5, 0.5) [0, 1] The clear spot.
uniform vec4 color;       // #000000 What the edges fade to.

vec4 recolor(vec4 c, vec2 uv) {
    vec2 shape = mix(vec2(1.0), frame_extent(uResolution), roundness);
    float out_by = 2.0 * length((uv - center) * shape) / length(shape) - radius;
    float fade = smoothstep(-0.5, 0.5, out_by / max(softness, 1e-4));
    return vec4(mix(c.rgb, color.rgb * c.a, amount * color.a * fade), c.a);
}
