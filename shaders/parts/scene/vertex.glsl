// What a material's vertex stage has.
out vec3 ng_position, ng_normal;  // In the world.
out vec4 ng_color;
out vec2 ng_uv, ng_corner;
out float ng_depth, ng_radius;

int ng_point;
float ng_point_size;  // gl_PointSize: the width of a sprite or a line, in pixels.
vec3 P, N, uv[1];
vec4 Cd;

vec3 TDPos() { return P; }
vec3 TDNormal() { return N; }
vec3 TDTexCoord(uint layer) { return uv[0]; }
vec4 TDPointColor() { return Cd; }
vec4 TDColor() { return Cd; }
int TDInstanceID() { return gl_InstanceID; }
vec4 TDInstanceColor(vec4 color) { return color * ng_copy_Color(gl_InstanceID); }
vec3 TDInstanceTexCoord(vec3 place) { return place; }
float ng_point_scale() { return ng_PointScale(ng_point) * ng_copy_PointScale(gl_InstanceID); }

mat3 ng_copy_shape() {
    vec3 scale = ng_copy_scale(gl_InstanceID) * ng_copy_PointScale(gl_InstanceID), y = unit(ng_copy_axis(gl_InstanceID));
    y = y == vec3(0.0) ? vec3(0.0, 1.0, 0.0) : y;
    vec3 x = unit(cross(y, abs(y.z) > 0.9999 ? vec3(0.0, -y.z, 0.0) : vec3(0.0, 0.0, 1.0)));
    mat3 turn = mat3(x, y, cross(x, y)) * rotation(ng_copy_turn(gl_InstanceID));
    return mat3(turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z);
}

vec4 TDDeform(vec4 p) { return ng_world * vec4(ng_copy_shape() * p.xyz + ng_copy_P(gl_InstanceID) * p.w, p.w); }
vec4 TDDeform(vec3 p) { return TDDeform(vec4(p, 1.0)); }
vec3 TDDeformVec(vec3 v) { return TDDeform(vec4(v, 0.0)).xyz; }
vec3 TDDeformNorm(vec3 n) { return unit(for_normals(mat3(ng_world) * ng_copy_shape()) * n); }

vec4 TDWorldToProj(vec4 p) {
    ng_position = p.xyz;
    return ng_projection * (ng_view * p);
}
vec4 TDWorldToProj(vec3 p) { return TDWorldToProj(vec4(p, 1.0)); }
vec4 TDWorldToProj(vec4 p, vec3 place) { return TDWorldToProj(p); }
