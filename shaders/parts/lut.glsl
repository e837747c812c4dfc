// A colour table, read by tetrahedral interpolation, which keeps greys grey.
#include "lib/color.glsl"
vec4 image(vec2 uv);
uniform sampler2D table;  // Its entries in file order, 1024 to a row, from the top.
uniform float side;
uniform bool is_cube;
uniform vec3 low;
uniform vec3 high;
uniform float amount;

vec3 entry(int index) { return texelFetch(table, ivec2(index & 1023, textureSize(table, 0).y - 1 - (index >> 10)), 0).rgb; }

vec4 source(vec2 uv) {
    vec4 c = unpremultiply(image(uv));
    vec3 at = clamp((c.rgb - low) / (high - low), 0.0, 1.0) * (side - 1.0), cell = min(floor(at), side - 2.0), f = at - cell;
    vec3 found;
    if (is_cube) {
        // Walk from the cell's dark corner to its light one, along the axis with the largest fraction first.
        vec3 leads = vec3(greaterThanEqual(f.xy, f.yz), f.z > f.x), strides = vec3(1.0, side, side * side);
        vec3 one = min(leads, 1.0 - leads.zxy), two = max(leads, 1.0 - leads.zxy);
        float most = dot(f, one), middle = dot(f, two - one), least = dot(f, 1.0 - two);
        found = (1.0 - most) * entry(int(dot(cell, strides))) + (most - middle) * entry(int(dot(cell + one, strides)))
              + (middle - least) * entry(int(dot(cell + two, strides))) + least * entry(int(dot(cell + 1.0, strides)));
    } else {
        for (int i = 0; i < 3; i++) found[i] = mix(entry(int(cell[i]))[i], entry(int(cell[i]) + 1)[i], f[i]);
    }
    return premultiply(vec4(mix(c.rgb, found, amount), c.a));
}
