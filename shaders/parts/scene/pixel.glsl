// What a material's pixel stage has.
in vec3 ng_position, ng_normal;
in vec4 ng_color;
in vec2 ng_uv, ng_corner;
in float ng_depth, ng_radius;

vec3 ng_shading_normal;  // What the normals output shows.

vec2 TDPointCoord() { return ng_corner * 0.5 + 0.5; }
void TDCheckDiscard() {}
void TDAlphaTest(float alpha) {}
vec4 TDOutputSwizzle(vec4 color) { return color; }
bool TDFrontFacing(vec3 p, vec3 n) { return dot(n, ng_to_camera(p)) >= 0.0; }

vec4 TDFog(vec4 color, vec3 p, int camera) {
    vec3 hazed = srgb_from_linear(ng_through_haze(linear_from_srgb(unpremultiply(color).rgb), p));
    return ng_haze > 0.0 ? vec4(hazed * color.a, color.a) : color;
}

// Where to read a material's image: a sprite shows the whole of it.
vec2 ng_map_uv() {
#ifdef NG_POINTS
    return TDPointCoord();
#else
    return ng_uv;
#endif
}

// The normal of the side that is seen. A point is shaded as a ball, and a face with no normals as flat.
vec3 ng_surface_normal(bool is_flat) {
#ifdef NG_FACES
    vec3 flat_normal = unit(cross(unit(dFdx(ng_position)), unit(dFdy(ng_position))));
    return is_flat || dot(ng_normal, ng_normal) < 1e-12 ? flat_normal : unit(ng_normal) * (dot(ng_normal, flat_normal) < 0.0 ? -1.0 : 1.0);
#else
    return unit(mat3(ng_eye) * vec3(ng_corner, sqrt(max(1.0 - dot(ng_corner, ng_corner), 0.0))));
#endif
}

// How much of this pixel a round sprite or a line covers.
float ng_coverage() {
#ifdef NG_FACES
    return 1.0;
#else
    return clamp((1.0 - length(ng_corner)) * max(ng_radius, 1.0), 0.0, 1.0);
#endif
}
