// The mean of four copies, each scaled and turned a little further about a centre.
#include "lib/space.glsl"
uniform sampler2D image;
uniform vec2 center;
uniform vec2 first;  // The scale and turn of the first copy, as a complex number.
uniform vec2 next;   // From each copy to the next.

vec4 source(vec2 uv) {
    vec2 p = rotate(to_plane(uv, center, uResolution), first);
    vec4 sum = vec4(0.0);
    for (int copy = 0; copy < 4; copy++) {
        sum += textureLod(image, to_uv(p, center, uResolution), 0.0);
        p = rotate(p, next);
    }
    return 0.25 * sum;
}
