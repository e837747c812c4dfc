// Draws each point as a dot or a picture that faces the camera, and each edge as a line. Color tints it.
uniform sampler2D image;  // A picture to show in place of a dot.
uniform vec4 color;       // #ffffff Multiplies each point's own colour.
uniform float intensity;  // 1 [0, 4] min=0 Multiplies its brightness, past white if need be.
uniform float softness;   // 0.3 [0, 1] min=0 max=1 From a crisp disc to a glow.
uniform bool has_image;   // false
out vec4 result;

void main() {
    vec4 tint = premultiply(color * ng_color) * vec4(vec3(intensity), 1.0);
    float inside = clamp((1.0 - length(ng_corner)) / max(softness, 1.0 / max(ng_radius, 1.0)), 0.0, 1.0);
    vec4 shape = has_image ? texture(image, TDPointCoord()) : vec4(inside * inside * (3.0 - 2.0 * inside));
    result = tint * shape * (ng_haze > 0.0 ? 1.0 - ng_hazed(ng_position) : 1.0);
    if (result == vec4(0.0)) discard;
}
