uniform float size;  // 0.03 [0, 0.2] min=0 A sprite's or a line's width, times PointScale.
uniform int unit;    // world {world, heights, pixels} What that is measured in. Only world sizes shrink with distance.

void main() {
    gl_Position = TDWorldToProj(TDDeform(P));
    float in_world = 0.5 * ng_projection[1][1] * ng_resolution.y / max(gl_Position.w, 1e-18);
    float pixels = abs(size * ng_point_scale()) * (unit == 0 ? in_world : unit == 1 ? ng_resolution.y : 1.0);
    // Anything narrower would flicker between pixels, so it is drawn wider and fainter.
    gl_PointSize = max(pixels, 2.0);
    float share = pixels / gl_PointSize;
#ifdef NG_POINTS
    share *= share;
#endif
    ng_color.a *= share;
}
