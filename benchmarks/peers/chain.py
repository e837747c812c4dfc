"""`chain.toml` for the peers: its own GLSL, a pass per effect, for those that run GL, and like filters for ffmpeg."""

import re
import tomllib
from pathlib import Path

import numpy as np

CHAIN = Path(__file__).parent.parent / "chain.toml"
WIDTH, HEIGHT = 1920, 1080
GSTREAMER_ENV = {"GST_GL_PLATFORM": "egl", "GST_GL_WINDOW": "egl-device"}
VERTEX = """#version 330
in vec4 a_position; in vec2 a_texcoord; out vec2 v_texcoord;
void main() { gl_Position = a_position; v_texcoord = a_texcoord; }"""


def effects() -> list[str]:
    """Each effect as `vec4 effect(sampler2D image, vec2 uv, float time)`, with its parameter made a constant."""
    calls = {"source": "source(uv, time)", "recolor": "recolor(texture(image, uv))", "warp": "texture(image, warp(uv))"}
    shaders = []
    for node in tomllib.loads(CHAIN.read_text())["nodes"].values():
        if code := node.get("code"):
            code = re.sub(r"uniform float k;\s*// (\S+)", r"const float k = \1;", code)
            code = code.replace("uniform float time;", "").replace("source(vec2 uv)", "source(vec2 uv, float time)")
            call = next(call for kind, call in calls.items() if f" {kind}(" in code)
            shaders.append(f"{code}vec4 effect(sampler2D image, vec2 uv, float time) {{ return {call}; }}\n")
    return shaders


def gstreamer(frames: int, sink: str, yuv: bool = True, clip: Path | None = None) -> list[str]:
    """The command line, as far as 4:2:0 (or else RGBA) frames in memory, and then `sink`. A clip is the source."""
    words = f"gst-launch-1.0 -q gltestsrc pattern=black num-buffers={frames} !".split()
    words.append(f"video/x-raw(memory:GLMemory),width={WIDTH},height={HEIGHT},framerate=60/1")
    if clip:
        words = ["gst-launch-1.0", "-q", "filesrc", f"location={clip}"]
        words += [
            word for part in ("qtdemux", "avdec_h264", "queue", "glupload", "glcolorconvert") for word in ("!", part)
        ]
    for effect in effects()[bool(clip) :]:
        shader = (
            "#version 330\nin vec2 v_texcoord; out vec4 color; uniform sampler2D tex; uniform float time;\n"
            f"{effect}void main() {{ color = effect(tex, v_texcoord, time); }}"
        )
        words += ["!", "glshader", f'vertex="{VERTEX}"', f'fragment="{shader}"']
    tail = "! glcolorconvert ! video/x-raw(memory:GLMemory),format=I420" * yuv + " ! gldownload ! video/x-raw ! queue !"
    return words + tail.split() + sink.split()


def ffmpeg(frames: int, folder: Path, clip: Path | None = None) -> list[str]:
    """The command line up to its output options. Its source is cheaper than ours, and its fold is not filtered."""
    x, y = np.meshgrid(np.arange(WIDTH) - WIDTH / 2, np.arange(HEIGHT) - HEIGHT / 2)
    angle, radius = np.abs(np.arctan2(y, x) % 1.0472 - 0.5236), np.hypot(x, y)
    for name, along, side in ("x", np.cos(angle), WIDTH), ("y", np.sin(angle), HEIGHT):
        places = (radius * along + side / 2).clip(0, side - 1).astype(">u2")
        (folder / f"{name}.pgm").write_bytes(f"P5 {WIDTH} {HEIGHT} 65535\n".encode() + places.tobytes())

    def table(formula: str) -> str:
        return "lutrgb=" + ":".join(f"{channel}='{formula}'" for channel in "rgb")

    before = [
        "[2:v]format=gbrp" if clip else f"testsrc2=s={WIDTH}x{HEIGHT}:r=60,format=gbrp",
        table("val*0.9+13"),
        table("(val-128)*1.05+128"),
        table("gammaval(0.8)"),
        "colorchannelmixer=.91:-.24:.33:0:.33:.91:-.24:0:-.24:.33:.91",
        "colorchannelmixer=.84:.14:.01:0:.04:.94:.01:0:.04:.14:.81",
        "perspective=353:-100:1820:354:100:726:1567:1180",
    ]
    after = [
        "remap,negate",
        "colorchannelmixer=.8:.15:.05:0:.05:.8:.15:0:.15:.05:.8",
        "lutrgb=g='val*0.9':b='val*0.8'",
        "curves=all='0/0 0.25/0.15 0.75/0.85 1/1'",
        table("clip((val-8)*1.06,0,255)"),
    ]
    graph = f"{','.join(before)}[turned];[turned][0][1]{','.join(after)}"
    maps = ["-i", str(folder / "x.pgm"), "-i", str(folder / "y.pgm"), *(["-i", str(clip)] if clip else [])]
    return ["ffmpeg", "-v", "error", "-y", *maps, "-filter_complex", graph, "-frames:v", str(frames)]
