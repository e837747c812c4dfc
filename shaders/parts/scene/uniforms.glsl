// TouchDesigner's uniform structures, for a material that names one.
struct TDMatrix {
    mat4 world, worldInverse, cam, camInverse, proj, projInverse;
    mat4 worldCam, worldCamInverse, camProj, camProjInverse, worldCamProj, worldCamProjInverse;
    mat3 worldForNormals, camForNormals, worldCamForNormals;
};
struct TDGeneral { vec4 ambientColor, viewport; };
struct TDLight { vec4 position; vec3 direction, diffuse; };
TDMatrix uTDMats[1];
TDGeneral uTDGeneral;
TDLight uTDLights[TD_NUM_LIGHTS];
#define uTDMat uTDMats[0]

void ng_fill_uniforms() {
    mat4 to_camera = ng_view * ng_world, to_clip = ng_projection * ng_view;
    uTDMats[0] = TDMatrix(
        ng_world, inverse(ng_world), ng_view, ng_eye, ng_projection, inverse(ng_projection),
        to_camera, inverse(to_camera), to_clip, inverse(to_clip), to_clip * ng_world, inverse(to_clip * ng_world),
        for_normals(mat3(ng_world)), for_normals(mat3(ng_view)), for_normals(mat3(to_camera)));
    uTDGeneral = TDGeneral(vec4(ng_horizon * ng_ambient, 1.0), vec4(0.0, 0.0, 1.0 / ng_resolution));
    for (int light = 0; light < TD_NUM_LIGHTS; light++) {
        vec4 color = ng_light_colors[light];
        uTDLights[light] = TDLight(vec4(ng_light_places[light].xyz, 1.0), -ng_light_axes[light].xyz, color.rgb * color.a);
    }
}
