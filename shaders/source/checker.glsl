// A chequerboard. Squares finer than a pixel fade to their average instead of making moire.
#include "lib/color.glsl"
#include "lib/space.glsl"
uniform float squares;   // 8 [1, 64] min=0.001 Squares in the frame's height.
uniform vec2 offset;     // (0, 0) [-1, 1] unit=heights Slides the board.
uniform float rotation;  // 0 [-180, 180] unit=degrees Turns it counter-clockwise.
uniform vec4 color_a;    // #ffffff The square above and to the right of the centre.
uniform vec4 color_b;    // #000000 Its neighbours.
uniform vec2 turn_back;  // := (cos(radians(rotation)), -sin(radians(rotation)))

vec4 source(vec2 uv) {
    vec2 p = rotate(to_plane(uv, vec2(0.5), uResolution) - offset, turn_back) * squares;
    // A zigzag is the integral of a square wave, so this is the wave's exact mean over one pixel.
    float pixel = max(squares / uResolution.y, 1e-4);
    vec2 wave = (zigzag(p + 0.5 * pixel) - zigzag(p - 0.5 * pixel)) / pixel;
    return mix(premultiply(color_b), premultiply(color_a), clamp(0.5 + 0.5 * wave.x * wave.y, 0.0, 1.0));
}
