// A picture as the editor shows it: placed and zoomed, over a chequerboard, top row first.
uniform sampler2D image;
uniform vec2 size;      // Of the picture.
uniform vec2 corner;    // Where its top left falls in the target.
uniform float zoom;
uniform int taps;       // Across each target pixel, when the picture is shrunk.
uniform int channel;    // -1 for all.
uniform bool tiled;     // The picture repeats, and leaves no surround.
uniform vec3 surround;
uniform bool backdrop;  // Without it, what is transparent is black.
out vec4 color;

void main() {
    vec2 at = (gl_FragCoord.xy - corner) / zoom;
    vec4 c = vec4(0.0);
    for (int y = 0; y < taps; y++) {
        for (int x = 0; x < taps; x++) {
            vec2 uv = (at + ((vec2(x, y) + 0.5) / float(taps) - 0.5) / zoom) / size;
            c += texture(image, vec2(uv.x, 1.0 - uv.y));
        }
    }
    c /= float(taps * taps);
    ivec2 cell = ivec2(gl_FragCoord.xy - corner + 65536.0) / 8;
    float chequer = !backdrop ? 0.0 : (cell.x + cell.y) % 2 == 0 ? 0.11 : 0.16;
    vec3 shown = channel < 0 ? c.rgb + chequer * (1.0 - clamp(c.a, 0.0, 1.0)) : vec3(c[channel]);
    bool inside = all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, size));
    color = vec4(inside || tiled ? shown : surround, 1.0);
}
