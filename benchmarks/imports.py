"""An imported ISF or Shadertoy shader against the same text in bare moderngl, a frame at 1280x720 read as 8 bits."""

import itertools
import json
import tempfile
from pathlib import Path

import moderngl
import numpy as np
from harness import compare, report

import nodegraph as ng

SIZE, FRAMES = (1280, 720), 6
PHOTO = np.random.default_rng(0).integers(0, 256, (SIZE[1], SIZE[0], 4), np.uint8) | np.uint8([0, 0, 0, 255])
FILTER = {"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}]}
TOY = """
float field(vec3 p) { return length(mod(p, 2.0) - 1.0) - 0.5 + 0.1 * sin(p.x * 3.0 + iTime); }
void mainImage(out vec4 color, in vec2 pixel) {
    vec3 ray = normalize(vec3((pixel - 0.5 * iResolution.xy) / iResolution.y, 1.0));
    float far = 0.0;
    for (int i = 0; i < 16; i++) far += field(ray * far + vec3(0.0, 0.0, iTime));
    color = vec4(exp(-far * vec3(0.1, 0.2, 0.3)), 1.0);
}"""
PLASMA = """void main() {
    vec2 p = isf_FragNormCoord * 9.0;
    gl_FragColor = vec4(0.5 + 0.5 * sin(vec3(0, 2, 4) + sin(p.x + TIME) + length(p - 4.0)), 1.0);
}"""
TRAILS = """void main() {
    vec4 live = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + 0.1 * sin(TIME)), held = IMG_THIS_PIXEL(trail);
    gl_FragColor = PASSINDEX == 0 ? max(live, held * 0.9) : held;
}"""
NEIGHBOURS = """out vec2 near[4];
void main() {
    isf_vertShaderInit();
    for (int k = 0; k < 4; k++) near[k] = clamp(isf_FragNormCoord + (vec2(k / 2, k % 2) - 0.5) / RENDERSIZE, 0.0, 1.0);
}"""
SHARPEN = """in vec2 near[4];
void main() {
    vec4 sum = vec4(0.0);
    for (int k = 0; k < 4; k++) sum += IMG_NORM_PIXEL(inputImage, near[k]) / 4.0;
    gl_FragColor = mix(sum, IMG_THIS_PIXEL(inputImage), 2.0 + sin(TIME));
}"""
# Each is a header, a fragment shader and a vertex shader.
CASES = {
    "Shadertoy, a ray marcher": (None, TOY, ""),
    "ISF, a cheap generator": ({}, PLASMA, ""),
    "ISF, a persistent float buffer": (
        FILTER | {"PASSES": [{"TARGET": "trail", "PERSISTENT": True, "FLOAT": True}, {}]},
        TRAILS,
        "",
    ),
    "ISF, a filter with a vertex shader": (FILTER, SHARPEN, NEIGHBOURS),
}
HOST = """#version 330
uniform vec2 RENDERSIZE; uniform float TIME; uniform int PASSINDEX; uniform sampler2D inputImage, trail;
#define IMG_NORM_PIXEL texture
#define IMG_THIS_PIXEL(image) texture(image, isf_FragNormCoord)
#define iResolution vec3(RENDERSIZE, 1.0)
#define iTime TIME
"""
CORNERS = """out vec2 isf_FragNormCoord;
void isf_vertShaderInit() {
    isf_FragNormCoord = vec2(gl_VertexID % 2, gl_VertexID / 2);
    gl_Position = vec4(2.0 * isf_FragNormCoord - 1.0, 0.0, 1.0);
}
"""


def bare(header, fragment, vertex):
    context = moderngl.create_context(standalone=True, backend="egl")
    fragment += "\nvoid main() { mainImage(color, gl_FragCoord.xy); }" * (header is None)
    program = context.program(
        HOST + CORNERS + (vertex or "void main() { isf_vertShaderInit(); }"),
        f"{HOST}in vec2 isf_FragNormCoord; out vec4 color;\n{fragment.replace('gl_FragColor', 'color')}",
    )
    quad, screen = context.vertex_array(program, []), context.simple_framebuffer(SIZE)
    photo = context.texture(SIZE, 4, PHOTO[::-1].tobytes())
    trails = [context.framebuffer([context.texture(SIZE, 4, dtype="f4")]) for _ in range(2)]
    for texture in (photo, *(trail.color_attachments[0] for trail in trails)):
        texture.repeat_x = texture.repeat_y = False
    for trail in trails:
        trail.clear()

    def draw(target, **uniforms):
        for name, value in {"RENDERSIZE": SIZE, "trail": 1, **uniforms}.items():
            if program.get(name, None) is not None:
                program[name] = value
        photo.use(0)
        trails[0].color_attachments[0].use(1)
        target.use()
        quad.render(moderngl.TRIANGLE_STRIP, vertices=4)

    def render(frame):
        with context:
            if header and "PASSES" in header:
                draw(trails[1], PASSINDEX=0, TIME=frame / 60)
                trails.reverse()
            draw(screen, PASSINDEX=1, TIME=frame / 60)
            screen.read_into(pixels := np.empty_like(PHOTO), components=4)
        return pixels[::-1]

    return render


def imported(header, fragment, vertex):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shader.fs")
        path.write_text(fragment if header is None else f"/*{json.dumps(header)}*/\n{fragment}")
        path.with_suffix(".vs").write_text(vertex)
        engine = ng.Engine(ng.load(path))
    if header:
        engine.set_input(None, PHOTO)
    return lambda frame: engine.render(frame, dtype="uint8")


def stepping(render):
    frames = itertools.count(1)
    return lambda: [render(frame) for frame in itertools.islice(frames, FRAMES)]


if __name__ == "__main__":
    for title, case in CASES.items():
        ours, theirs = imported(*case), bare(*case)
        assert np.abs(ours(0).astype(int) - theirs(0)).mean() < 1.5, "the two must draw the same picture"
        times = compare({"nodegraph": stepping(ours), "bare moderngl": stepping(theirs)}, per=FRAMES)
        report(title, times, within={"bare moderngl": 1.1})
