// Größe: any.
#define T \
    (iTime + .25)
void mainImage(out vec4 c, in vec2 p) {
    for (float i, d; i++ < 4.;) c += d += .05;
    c += vec4(p / iResolution.xy, T, 1.) * texture(iChannel0, p);
}
