// Make a green or blue screen transparent, shadows and all, and take its spill off what is left.
#include "lib/color.glsl"
uniform vec4 key;         // #00ff00 The colour of the screen.
uniform float tolerance;  // 0.3 [0, 1] min=0 How far a colour may stray from the key and still vanish. Grey is at 1.
uniform float softness;   // 0.3 [0, 1] min=0 How much further it takes to become opaque.
uniform float despill;    // 1 [0, 1] min=0 max=1 How much of the key's hue is taken out of what remains.
uniform int result;       // picture {picture, mask} The keyed picture, or its alpha as white on transparent.

vec3 chroma(vec3 rgb) { return rgb - (rgb.r + rgb.g + rgb.b) / 3.0; }

// Chroma at full value, so that the shadows on a screen match it. Near black there is no hue to trust.
vec3 lit_chroma(vec3 rgb) { return chroma(rgb) / max(pick_channel(vec4(rgb, 1.0), 6), 0.25); }

vec4 recolor(vec4 c) {
    vec3 rgb = unpremultiply(c).rgb, screen = lit_chroma(key.rgb);
    float strength = max(length(screen), 0.1);
    float apart = distance(lit_chroma(rgb), screen) / strength;
    float alpha = c.a * clamp((apart - tolerance) / max(softness, 1e-6), 0.0, 1.0);
    // Spill is what the key's own channels have over the strongest of the others, so yellow and skin are left alone.
    vec3 own = step(1e-3, screen);
    float spill = pick_channel(vec4(rgb * own, 1.0), 6) - pick_channel(vec4(rgb * (1.0 - own), 1.0), 6);
    rgb = mix(rgb, min(rgb, vec3(pick_channel(vec4(rgb, 1.0), 6) - max(spill, 0.0))), despill * own);
    return vec4(result == 0 ? rgb : vec3(1.0), 1.0) * alpha;
}
