// What an ISF host provides. RENDERSIZE is declared before it.
#include "parts/read_around.glsl"

vec4 isf_FragCoord = gl_FragCoord;
vec2 isf_FragNormCoord = gl_FragCoord.xy / RENDERSIZE;
vec4 isf_Position;
vec2 isf_corner;

vec2 IMG_SIZE(sampler2D isf_image) { return vec2(textureSize(isf_image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D isf_image, vec2 isf_at) { return texture(isf_image, isf_at); }
vec4 IMG_NORM_PIXEL(sampler2D isf_image, vec2 isf_at, float isf_bias) { return texture(isf_image, isf_at); }
vec4 IMG_PIXEL(sampler2D isf_image, vec2 isf_at) { return texture(isf_image, isf_at / IMG_SIZE(isf_image)); }
vec4 IMG_PIXEL(sampler2D isf_image, vec2 isf_at, float isf_bias) { return IMG_PIXEL(isf_image, isf_at); }
vec4 IMG_THIS_PIXEL(sampler2D isf_image) { return texture(isf_image, isf_FragNormCoord); }
vec4 IMG_THIS_NORM_PIXEL(sampler2D isf_image) { return texture(isf_image, isf_FragNormCoord); }

vec4 isf_straight(vec4 isf_c) { return vec4(isf_c.rgb * (1.0 / max(isf_c.a, 1e-6)), isf_c.a); }

void isf_vertShaderInit() {
    isf_FragNormCoord = isf_corner;
    isf_Position = vec4(2.0 * isf_corner - 1.0, 0.0, 1.0);
}

// How much each corner counts at a point of the frame, which is drawn as the triangles 0 1 2 and 1 2 3.
vec4 isf_shares(vec2 isf_at) {
    float isf_over = max(isf_at.x + isf_at.y - 1.0, 0.0);
    return vec4(max(1.0 - isf_at.x - isf_at.y, 0.0), isf_at - isf_over, isf_over);
}

// The same for one triangle in clip space, with perspective. Outside it, or beyond the near or far plane, all are 0.
vec3 isf_triangle(vec2 isf_at, vec4 isf_a, vec4 isf_b, vec4 isf_c) {
    vec3 isf_edge = cross(isf_b.xyw, isf_c.xyw);
    mat3 isf_edges = mat3(isf_edge, cross(isf_c.xyw, isf_a.xyw), cross(isf_a.xyw, isf_b.xyw));
    vec3 isf_part = vec3(2.0 * isf_at - 1.0, 1.0) * isf_edges / dot(isf_a.xyw, isf_edge);
    float isf_depth = dot(isf_part, vec3(isf_a.z, isf_b.z, isf_c.z));
    bool isf_inside = all(greaterThanEqual(isf_part, vec3(-1e-6))) && abs(isf_depth) <= 1.0;
    return isf_inside ? isf_part / (isf_part.x + isf_part.y + isf_part.z) : vec3(0.0);
}

vec4 isf_moved_shares(vec2 isf_at, vec4 isf_a, vec4 isf_b, vec4 isf_c, vec4 isf_d) {
    vec3 isf_last = isf_triangle(isf_at, isf_b, isf_c, isf_d);
    return isf_last != vec3(0.0) ? vec4(0.0, isf_last) : vec4(isf_triangle(isf_at, isf_a, isf_b, isf_c), 0.0);
}
