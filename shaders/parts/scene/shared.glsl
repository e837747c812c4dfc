// What both stages of every material have. Names that begin with ng_ are the engine's.
#include "lib/color.glsl"
#include "parts/pop/space.glsl"
#define TD_NUM_CAMERAS 1
#define TD_NUM_ENV_LIGHTS 0
uniform mat4 ng_world;

int TDCameraIndex() { return 0; }
bool ng_is_orthographic() { return ng_projection[3][3] == 1.0; }
vec3 ng_to_camera(vec3 p) { return unit(ng_is_orthographic() ? ng_eye[2].xyz : ng_eye[3].xyz - p); }
