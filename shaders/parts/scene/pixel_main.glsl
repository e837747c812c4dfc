layout(location = 0) out vec4 ng_out;

void main() {
    ng_shading_normal = ng_surface_normal(false);
    ng_material();
    ng_out = vec4(ng_result);
#if defined(NG_DEPTH)
    if (ng_out.a < 0.5) discard;
    ng_out = vec4(vec3(ng_depth), 1.0);
#elif defined(NG_NORMALS)
    if (ng_out.a < 0.5) discard;
    ng_out = vec4(ng_shading_normal, 1.0);
#endif
}
