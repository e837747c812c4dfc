#include "lib/color.glsl"
uniform float intensity;
uniform vec4 tint;
uniform float original;

// Where the picture is transparent the glow brings just enough alpha to carry its colour into a file.
vec4 blend(vec4 picture, vec4 glow) {
    vec4 light = vec4(glow.rgb * tint.rgb * (tint.a * intensity), 0.0), kept = picture * original;
    return vec4(kept.rgb + light.rgb, mix(kept.a, 1.0, min(pick_channel(light, 6), 1.0)));
}
