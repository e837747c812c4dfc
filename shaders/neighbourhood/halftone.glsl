// Print the picture as dots or lines of ink, whose area gives the tone.
#include "lib/color.glsl"
#include "lib/space.glsl"
vec4 image(vec2 uv);  // The picture to print.
uniform float cells;  // 60 [10, 200] min=1 Dots in the frame's height.
uniform float angle;  // 45 [-90, 90] unit=degrees The slant of the screen.
uniform int shape;    // dots {dots, lines} The marks.
uniform int inks;     // cmy {cmy, mono} Cyan, magenta and yellow on screens 30 degrees apart, or one ink.
uniform vec4 ink;     // #000000 What full coverage looks like.
uniform vec4 paper;   // #ffffff What no coverage looks like.
uniform vec2 turn;    // := (cos(radians(angle)), sin(radians(angle)))

// The share of a cell that is inked before this point is. Dots grow until they touch, then holes shrink.
float spot(vec2 p) {
    vec2 within = abs(fract(p) - 0.5);
    if (shape == 1) return 2.0 * within.y;
    vec2 from_corner = 0.5 - within;
    float near = dot(within, within), far = dot(from_corner, from_corner);
    // A disc's area while it is small, easing to one half where dots and holes meet.
    float share = min(near, far) * PI / (1.0 + min(near, far) * (PI - 2.0) * 2.0 * min(near, far) / max(near, far));
    share = mix(share, 0.5, pow(min(near, far) / max(near, far), 4.0));
    return near < far ? share : 1.0 - share;
}

float bare(vec2 p, float tone) {
    float edge = min(2.0 * cells / uResolution.y, 1.0);
    // The edge narrows towards pure black and white, so that those stay clean.
    edge = max(min(edge, 2.0 * min(tone, 1.0 - tone)), 1e-5);
    return inside(1.0 - tone - clamp(spot(p), 1e-4, 0.9999), edge);
}

vec4 source(vec2 uv) {
    const vec2 third = vec2(0.8660254, 0.5);
    vec4 c = unpremultiply(image(uv));
    vec3 tone = clamp(c.rgb, 0.0, 1.0);
    vec2 p = rotate(to_plane(uv, vec2(0.5), uResolution), vec2(turn.x, -turn.y)) * cells;
    vec3 showing = inks == 1 ? vec3(bare(p, luminance(tone)))
        : vec3(bare(rotate(p, third), tone.r), bare(p, tone.g), bare(rotate(p, vec2(third.x, -third.y)), tone.b));
    return mix(premultiply(ink), premultiply(paper), vec4(showing, pick_channel(vec4(showing, 1.0), 5))) * c.a;
}
