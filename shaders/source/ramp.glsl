// A gradient through a palette: along a line, out from a point, or round it.
#include "lib/color.glsl"
#include "lib/space.glsl"
uniform int type;          // horizontal {horizontal, vertical, circular, angular, square} The way the gradient runs.
uniform sampler2D palette; // palette=mono The colours, from start to end.
uniform float period;      // 1 [0.02, 2] The length of one run through the palette: 1 spans the frame, or a full turn.
uniform float phase;       // 0 [-1, 1] Slides the colours along, in periods.
uniform int repeat;        // repeat {hold, repeat, mirror} What comes after the end of the palette.
uniform vec2 center;       // (0.5, 0.5) [0, 1] The middle of the gradient.
uniform float rotation;    // 0 [-180, 180] unit=degrees Turns it about the centre, counter-clockwise.
uniform vec2 turn_back;    // := (cos(radians(rotation)), -sin(radians(rotation)))
uniform float slide;       // := phase if repeat == 'hold' else mod(phase, 2)

float along(vec2 p) {
    if (type == 0) return p.x / frame_extent(uResolution).x + 0.5;
    if (type == 1) return p.y + 0.5;
    if (type == 2) return 2.0 * length(p);
    if (type == 3) return fract(angle_of(p) / TAU);
    return 2.0 * max(abs(p.x), abs(p.y));
}

vec4 source(vec2 uv) {
    float t = along(rotate(to_plane(uv, center, uResolution), turn_back)) / nonzero(period) - slide;
    t = repeat == 0 ? t : repeat == 1 ? fract(t) : zigzag(t);
    return premultiply(texture(palette, vec2(t, 0.5)));
}
