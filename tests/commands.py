"""Running the real command, and small graphs to run it on."""

import os
import subprocess
import sys
import time
from pathlib import Path

COMMAND = [sys.executable, "-m", "nodegraph"]

HEAD = "nodegraph = 1\nsize = [32, 16]\nfps = 10\nduration = 1\n"
# Red counts frames in 255ths, green is the exposed level, and blue rises from the bottom.
CLOCK = f"""{HEAD}
[exposed.level]
type = "float"
default = 0.2
help = "How green."

[presets.bright]
level = 1

[nodes.clock]
op = "glsl"
code = '''
uniform float count;
uniform float green;
uniform float opacity;  // 1
vec4 source(vec2 uv) {{ return vec4(count / 255.0, green, uv.y, 1.0) * opacity; }}
'''
params.count = "=frame"
params.green = "=level"

[nodes.in]
op = "in"
inputs = ["clock"]

[nodes.out]
op = "out"
inputs = ["in"]
"""
# Each frame depends on all before it, and on a picture beside the graph.
STATEFUL = f"""{HEAD}
[nodes.seed]
op = "image"
file = "seed.png"

[nodes.in]
op = "in"
inputs = ["seed"]

[nodes.last]
op = "feedback"
inputs = ["in"]
params.target = "stir"

[nodes.stir]
op = "glsl"
inputs = ["last"]
code = '''
uniform float time;
vec4 recolor(vec4 c) {{ return vec4(fract(c.gbr * 1.7 + time), 1.0); }}
'''

[nodes.out]
op = "out"
inputs = ["stir"]
"""
ENDLESS = """nodegraph = 1
[nodes.spin]
op = "glsl"
size = [2048, 2048]
code = "vec4 source(vec2 uv) { while (uv.x > -9.0) uv = sin(uv.yx * 3.0); return uv.xyxy; }"
[nodes.out]
op = "out"
inputs = ["spin"]
"""


def nodegraph(*words, status=0, env=(), **options):
    """Run the command, and hold it to an exit status and to showing no traceback."""
    done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, env={**os.environ, **dict(env)}, **options)
    done.stderr = done.stderr.decode()
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}
