// One colour, or a picture, that no light changes. Color tints it.
uniform sampler2D color_map;  // A picture, laid on by Tex.
uniform vec4 color;           // #ffffff Multiplies the picture and each point's own colour.
uniform float alpha_cutoff;   // 0 [0, 1] Above 0, what is less opaque than this is cut away and the rest is solid.
uniform vec2 uv_repeat;       // (1, 1) [0, 8] How many times the picture repeats.
uniform vec2 uv_offset;       // (0, 0) [-1, 1] Slides the picture.
uniform bool has_color_map;   // false
out vec4 result;

void main() {
    result = premultiply(color * ng_color) * ng_coverage();
    if (has_color_map) result *= texture(color_map, ng_map_uv() * uv_repeat + uv_offset);
    if (result.a < alpha_cutoff || result == vec4(0.0)) discard;
    if (alpha_cutoff > 0.0) result /= result.a;
    result = TDFog(result, ng_position, 0);
}
