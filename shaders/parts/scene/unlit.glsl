// For depth and normals, where only a material's alpha matters.
#define TD_NUM_LIGHTS 1
const vec4 ng_light_places[1] = vec4[](vec4(0.0)), ng_light_axes[1] = ng_light_places, ng_light_colors[1] = ng_light_places;
const vec3 ng_zenith = vec3(0.0), ng_horizon = vec3(0.0), ng_ground = vec3(0.0);
const float ng_ambient = 0.0, ng_glow = 0.0, ng_haze = 0.0, ng_haze_falloff = 0.0;
const bool ng_has_sky_image = false;
uniform sampler2D ng_sky_image;
float ng_shadow(int light, vec3 p, vec3 n) { return 1.0; }
