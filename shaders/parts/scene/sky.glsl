out vec4 color;

void main() {
    vec2 at = (gl_FragCoord.xy / ng_resolution * 2.0 - 1.0) / vec2(ng_projection[0][0], ng_projection[1][1]);
    vec3 way = unit(mat3(ng_eye) * vec3(ng_is_orthographic() ? vec2(0.0) : at, -1.0));
    vec3 sky = ng_sky(way, 0.0);
    if (ng_haze > 0.0 && way.y < 0.0) sky = ng_through_haze(sky, ng_eye[3].xyz + way * min(1.0 / -way.y, 1e4));
    color = vec4(srgb_from_linear(sky), 1.0);
}
