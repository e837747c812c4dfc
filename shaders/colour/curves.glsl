// Bend the tones along smooth curves that never overshoot: first each channel, then all three.
#include "lib/color.glsl"
uniform vec3 master;  // (0.25, 0.5, 0.75) [0, 1] What shadows (0.25), middle tones (0.5) and highlights (0.75) become.
uniform vec2 ends;    // (0, 1) [0, 1] What black and white become.
uniform vec3 red;     // (0.25, 0.5, 0.75) [0, 1] group=Channels The same three points, for red alone.
uniform vec3 green;   // (0.25, 0.5, 0.75) [0, 1] group=Channels For green alone.
uniform vec3 blue;    // (0.25, 0.5, 0.75) [0, 1] group=Channels For blue alone.

// The harmonic mean of the rises either side of a point, or flat at a peak: this is what stops overshoot.
vec3 tangent(vec3 before, vec3 after) {
    return 2.0 * max(before * after, 0.0) / mix(before + after, vec3(1.0), lessThanEqual(before * after, vec3(0.0)));
}

vec3 hermite(vec3 t, vec3 rise, vec3 leaving, vec3 arriving) {
    t = clamp(t, 0.0, 1.0);
    return t * (leaving + t * (3.0 * rise - 2.0 * leaving - arriving + t * (leaving + arriving - 2.0 * rise)));
}

// Three curves at once, each through five evenly spaced points, and straight beyond them.
vec3 curve(vec3 x, vec3 y0, vec3 y1, vec3 y2, vec3 y3, vec3 y4) {
    vec3 r0 = y1 - y0, r1 = y2 - y1, r2 = y3 - y2, r3 = y4 - y3;
    vec3 m1 = tangent(r0, r1), m2 = tangent(r1, r2), m3 = tangent(r2, r3), t = 4.0 * x;
    return y0 + min(t, 0.0) * r0 + hermite(t, r0, r0, m1) + hermite(t - 1.0, r1, m1, m2)
         + hermite(t - 2.0, r2, m2, m3) + hermite(t - 3.0, r3, m3, r3) + max(t - 4.0, 0.0) * r3;
}

vec4 recolor(vec4 c) {
    const vec3 STRAIGHT = vec3(0.25, 0.5, 0.75);
    mat3 points = transpose(mat3(red, green, blue));
    vec3 rgb = unpremultiply(c).rgb;
    if (red != STRAIGHT || green != STRAIGHT || blue != STRAIGHT) {
        rgb = curve(rgb, vec3(0.0), points[0], points[1], points[2], vec3(1.0));
    }
    return premultiply(vec4(curve(rgb, ends.xxx, master.xxx, master.yyy, master.zzz, ends.yyy), c.a));
}
