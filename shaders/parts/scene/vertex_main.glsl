// Run the material for one point. Gives whether that point is to be drawn.
bool ng_run(int point) {
    ng_point = point;
    P = ng_P(point), N = ng_N(point), uv[0] = ng_Tex(point), Cd = ng_Color(point);
    ng_position = TDDeform(P).xyz, ng_normal = TDDeformNorm(N), ng_uv = uv[0].xy, ng_color = TDInstanceColor(Cd);
    ng_point_size = ng_resolution.y / 240.0 * ng_point_scale();
    ng_material();
    bool is_finite = all(lessThan(floatBitsToUint(gl_Position) & 0x7fffffffu, uvec4(0x7f800000u)));
    bool is_own = min(ng_Material(point), ng_slots - 1u) == ng_slot;
    return is_finite && is_own && ng_Alive(point) != 0u && ng_copy_Alive(gl_InstanceID) != 0u;
}

// A sprite or a line is made of triangles, since OpenGL's own points vanish at the frame's edge and have a size limit.
void main() {
    int shape = gl_VertexID / NG_CORNERS, corner = gl_VertexID - shape * NG_CORNERS;
    vec2 square = vec2(0x32 >> corner & 1, 0x2c >> corner & 1) * 2.0 - 1.0;
#if defined(NG_FACES)
    bool is_drawn = ng_run(gl_VertexID);
    ng_corner = vec2(0.0);
#elif defined(NG_POINTS)
    bool is_drawn = ng_run(shape);
    ng_corner = NG_CORNERS == 6 ? square : corner == 2 ? vec2(0.0, 2.0) : vec2(corner == 0 ? -1.7321 : 1.7321, -1.0);
    gl_Position.xy += ng_corner * ng_point_size / ng_resolution * gl_Position.w;
#else
    int end = int(square.x > 0.0);
#ifdef NG_WIRE
    ivec2 ends = ivec2(ng_corners(shape / 3, (shape + end) % 3), ng_corners(shape / 3, (shape + 1 - end) % 3));
#else
    ivec2 ends = ivec2(ng_corners(shape, end), ng_corners(shape, 1 - end));
#endif
    bool is_drawn = ng_run(ends.y);
    vec4 other = gl_Position;
    is_drawn = ng_run(ends.x) && is_drawn;
    vec2 along = (gl_Position.xy * other.w - other.xy * gl_Position.w) * ng_resolution * square.x;
    ng_corner = vec2(0.0, square.y);
    gl_Position.xy += unit(vec3(-along.y, along.x, 0.0)).xy * square.y * ng_point_size / ng_resolution * gl_Position.w;
#endif
    ng_radius = 0.5 * ng_point_size;
    ng_depth = ng_is_orthographic() ? (ng_projection[3][2] - gl_Position.z) / ng_projection[2][2] : gl_Position.w;
#ifdef NG_FACES
    gl_ClipDistance[0] = is_drawn ? 1.0 : -1e20;
    if (!is_drawn && !(abs(dot(gl_Position, vec4(1.0))) < 1e30)) gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
#else
    if (!is_drawn) gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
#endif
}
