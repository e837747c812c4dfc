// Reduce the picture to a few flat tones.
#include "lib/color.glsl"
uniform int levels;  // 4 [2, 16] min=2 Tones from black to white, both included.
uniform int mode;    // channels {channels, value} Step red, green and blue apart, or step the brightness and keep the hue.

vec3 stepped(vec3 x) { return min(floor(clamp(x, 0.0, 1.0) * float(levels)) / float(levels - 1), 1.0); }

vec4 recolor(vec4 c) {
    vec3 rgb = unpremultiply(c).rgb;
    float value = max(pick_channel(vec4(rgb, 1.0), 6), 1e-6);
    return premultiply(vec4(mode == 0 ? stepped(rgb) : rgb / value * stepped(vec3(value)), c.a));
}
