// The path that each point has taken, as lines or ribbons. A trail follows PartId, so a rebirth leaves no streak.
#include "parts/pop/space.glsl"
in vec3 N;
uniform int style;    // lines {lines, ribbons} Edges, which always face the camera, or strips of faces.
uniform float fade;   // 1 [0, 1] How much alpha the tail loses.
uniform float taper;  // 0.7 [0, 1] How much width the tail loses.
uniform float width;  // 0.02 [0, 0.2] A ribbon's width, times PointScale. A line's is its material's size.
uniform vec3 facing;  // (0, 0, 1) [-1, 1] The way that ribbons face.
uniform float every;
uniform int samples;
uniform float lead;

void point() {
    int place = PointIndex >> style, point = place / samples, age = place - point * samples;
    // `lead` is how far the head has gone towards its next sample, so that the tail shortens smoothly.
    float along = age == 0 ? 0.0 : (float(age - 1) + lead) / float(samples - 1);
    P = age == samples - 1 && samples > 2 ? mix(places(place), places(place - 1), lead - 1.0 / every) : places(place);
    Color = vec4(colors(place), source_Color(point).a * (1.0 - fade * along));
    PointScale = source_PointScale(point) * (1.0 - taper * along);
    PartId = source_PartId(point);
    Alive = source_Alive(point);
    Tex = vec3(along, style == 0 ? 0.5 : float(PointIndex & 1), 0.0);
    if (style == 0) return;
    vec3 way = unit(places(place - int(age > 0)) - places(place + int(age < samples - 1))), side = unit(cross(way, facing));
    P += side * (0.5 - Tex.y) * width * PointScale;
    N = cross(side, way);
}
