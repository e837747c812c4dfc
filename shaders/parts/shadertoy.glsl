// What Shadertoy provides beside its uniforms. A channel may be read by a direction, or as a volume.
#include "parts/read_around.glsl"

void st_assert(bool st_holds) {}
void st_assert(bool st_holds, int st_colour) {}

vec4 st_texture(sampler2D st_image, vec2 st_at) { return texture(st_image, st_at); }
vec4 st_texture(sampler2D st_image, vec2 st_at, float st_bias) { return texture(st_image, st_at, st_bias); }
vec4 st_texture(sampler2D st_image, vec3 st_at) { return read_around(st_image, st_at); }
vec4 st_texture(sampler2D st_image, vec3 st_at, float st_bias) { return read_around(st_image, st_at); }
vec4 st_textureLod(sampler2D st_image, vec2 st_at, float st_lod) { return textureLod(st_image, st_at, st_lod); }
vec4 st_textureLod(sampler2D st_image, vec3 st_at, float st_lod) { return read_around(st_image, st_at); }

// A repeating volume, whose square slices lie one above another in the image.
vec4 textureVolume(sampler2D st_image, vec3 st_at) {
    vec2 st_size = vec2(textureSize(st_image, 0));
    float st_slices = st_size.y / st_size.x;
    vec2 st_place = st_at.yz * vec2(st_size.x, st_slices) - 0.5, st_cell = floor(st_place), st_mix = st_place - st_cell;
    vec4 st_sum = vec4(0.0);
    for (int st_k = 0; st_k < 4; st_k++) {
        vec2 st_step = vec2(st_k / 2, st_k - st_k / 2 * 2), st_weight = mix(1.0 - st_mix, st_mix, st_step);
        vec2 st_row = mod(st_cell + st_step, vec2(st_size.x, st_slices));
        float st_y = (st_row.y * st_size.x + st_row.x + 0.5) / st_size.y;
        st_sum += textureLod(st_image, vec2(st_at.x, st_y), 0.0) * st_weight.x * st_weight.y;
    }
    return st_sum;
}
vec4 textureVolume(sampler2D st_image, vec3 st_at, float st_lod) { return textureVolume(st_image, st_at); }
