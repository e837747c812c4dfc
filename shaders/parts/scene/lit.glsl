// A surface lit by the scene's lights and its environment. Color tints it.
uniform sampler2D color_map;     // Its colour and alpha.
uniform sampler2D normal_map;    // Fine relief, with green pointing up the picture.
uniform sampler2D specular_map;  // Multiplies its highlights and reflections.
uniform vec4 color;              // #d9d9d9 Multiplies the colour map and each point's own colour.
uniform float specular;          // 0.25 [0, 1] min=0 The strength of its highlights.
uniform float shininess;         // 40 [1, 200] min=1 The higher, the smaller its highlights and the sharper its reflections.
uniform float reflection;        // 0 [0, 1] min=0 max=1 The share of its look that is reflected environment.
uniform float emission;          // 0 [0, 2] min=0 How much it glows with its own colour.
uniform bool faceted;            // false Shade each face flat.
uniform float relief;            // 1 [0, 3] group=Maps How strongly the normal map bends the light.
uniform float alpha_cutoff;      // 0 [0, 1] group=Maps Above 0, what is less opaque than this is cut away and the rest is solid.
uniform vec2 uv_repeat;          // (1, 1) [0, 8] group=Maps How many times the maps repeat; if triplanar, in one unit.
uniform vec2 uv_offset;          // (0, 0) [-1, 1] group=Maps Slides the maps.
uniform bool triplanar;          // false group=Maps Project the maps along the world's three axes, and ignore Tex.
uniform bool has_color_map;      // false
uniform bool has_normal_map;     // false
uniform bool has_specular_map;   // false
out vec4 result;

vec4 albedo = vec4(0.0);
vec3 bend = vec3(0.0), gloss = vec3(0.0);

// Add the maps' values at one place, where u and v grow along `right` and `up`.
void read_maps(vec2 place, vec3 right, vec3 up, float weight) {
    place = place * uv_repeat + uv_offset;
    albedo += weight * (has_color_map ? texture(color_map, place) : vec4(1.0));
    gloss += weight * (has_specular_map ? texture(specular_map, place).rgb : vec3(1.0));
    if (!has_normal_map) return;
    vec3 normal = texture(normal_map, place).rgb * 2.0 - 1.0;
    vec2 slope = normal.xy * sign(uv_repeat) / max(normal.z, 0.05);
    bend += weight * (slope.x * right + slope.y * up);
}

void main() {
    vec3 p = ng_position, n = ng_surface_normal(faceted), to_camera = ng_to_camera(p);
    if (triplanar) {
        vec3 weights = n * n * n * n, sides = step(0.0, n) * 2.0 - 1.0;
        weights /= weights.x + weights.y + weights.z;
        read_maps(vec2(-p.z * sides.x, p.y), vec3(0.0, 0.0, -sides.x), vec3(0.0, 1.0, 0.0), weights.x);
        read_maps(vec2(p.x, -p.z * sides.y), vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, -sides.y), weights.y);
        read_maps(vec2(p.x * sides.z, p.y), vec3(sides.z, 0.0, 0.0), vec3(0.0, 1.0, 0.0), weights.z);
    } else {
        vec2 place = ng_map_uv(), dx = dFdx(place), dy = dFdy(place);
        vec3 across = cross(dFdy(p), n), down = cross(n, dFdx(p));
        read_maps(place, unit(across * dx.x + down * dy.x), unit(across * dx.y + down * dy.y), 1.0);
    }
    vec4 surface = unpremultiply(albedo) * color * ng_color;
    surface.a *= ng_coverage();
    if (surface.a < alpha_cutoff || surface.a <= 0.0) discard;

    vec3 bent = ng_shading_normal = unit(n + relief * (bend - n * dot(n, bend)));
    vec3 diffuse = ng_ambient * ng_sky(bent, 1.0) + emission, highlights = vec3(0.0);
    for (int light = 0; light < TD_NUM_LIGHTS; light++) {
        vec4 way = ng_to_light(light, p);
        vec3 arriving = ng_light_color(light) * way.w * max(dot(bent, way.xyz), 0.0) * ng_shadow(light, p, n);
        diffuse += arriving;
        highlights += arriving * pow(max(dot(bent, unit(way.xyz + to_camera)), 1e-6), shininess);
    }
    vec3 mirrored = ng_sky(reflect(-to_camera, bent), inversesqrt(shininess));
    vec3 shown = mix(linear_from_srgb(surface.rgb) * diffuse, mirrored, reflection * gloss) + specular * gloss * highlights;
    result = premultiply(vec4(srgb_from_linear(ng_through_haze(shown, p)), alpha_cutoff > 0.0 ? 1.0 : surface.a));
}
