"""The other programs that exports are tried in: headless Chromium, and glslangValidator."""

import base64
import json
import os
import subprocess
from pathlib import Path

import numpy as np

from nodegraph.lang.isf import VALUE_TYPES, read_header

_FLAGS = "--headless --no-sandbox --disable-background-networking --use-angle=swiftshader --enable-unsafe-swiftshader"
_PIXELS = """(frame => {
    const { width, height, data } = nodegraph.render(frame);
    return [width, height, btoa(Array.from(data, byte => String.fromCharCode(byte)).join(""))];
})"""


class Browser:
    """Driven over a pair of pipes, so it listens on no port, and it can look up no host."""

    def __init__(self, profile):
        (theirs_in, ours_out), (ours_in, theirs_out) = os.pipe(), os.pipe()
        command = f'exec chromium "$@" 3<&{theirs_in} 4>&{theirs_out}'
        flags = [*_FLAGS.split(), "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={profile}"]
        self._process = subprocess.Popen(
            ["bash", "-c", command, "bash", *flags, "--remote-debugging-pipe"],
            pass_fds=(theirs_in, theirs_out),
            stderr=subprocess.DEVNULL,
        )
        os.close(theirs_in)
        os.close(theirs_out)
        self._out, self._in, self._unread = open(ours_out, "wb", 0), open(ours_in, "rb", 0), b""  # noqa: SIM115
        self._session = {}
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        self.send("Page.enable")

    def close(self):
        self._out.close()  # Which is its sign to quit.
        self._process.wait()
        self._in.close()

    def _until(self, is_wanted):
        while True:
            while b"\0" not in self._unread:
                chunk = self._in.read(1 << 20)
                assert chunk, "Chromium has quit"
                self._unread += chunk
            message, self._unread = self._unread.split(b"\0", 1)
            if is_wanted(message := json.loads(message)):
                return message

    def send(self, method, **params):
        self._out.write(json.dumps({"id": 1, "method": method, "params": params, **self._session}).encode() + b"\0")
        return self._until(lambda message: "id" in message)["result"]

    def run(self, script):
        reply = self.send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in reply, reply["exceptionDetails"]["exception"]["description"]
        return reply["result"].get("value")

    def open(self, page, query="?paused"):
        self.send("Page.navigate", url=Path(page).as_uri() + query)
        self._until(lambda message: message.get("method") == "Page.loadEventFired")
        self.run("nodegraph.ready.then(() => true)")

    def render(self, frame):
        width, height, data = self.run(f"{_PIXELS}({frame})")
        return np.frombuffer(base64.b64decode(data), np.uint8).reshape(height, width, 4) / 255


def validate(path):
    """Compile an ISF file, with only what a host declares, at each version that it claims. Returns those."""
    text = Path(path).read_text()
    header = read_header(text)
    for version in header.about["GLSL"]:
        is_old = version < 330
        lines = [f"#version {version}", *["precision highp float;"] * (version == 100)]
        lines += ["varying vec2 isf_FragNormCoord;" if is_old else "in vec2 isf_FragNormCoord; out vec4 isf_out;"]
        lines += ["uniform int PASSINDEX, FRAMEINDEX; uniform vec2 RENDERSIZE; uniform float TIME, TIMEDELTA;"]
        lines += [f"uniform {VALUE_TYPES.get(found.type, 'sampler2D')} {found.name};" for found in header.inputs]
        lines += [f"uniform sampler2D {name};" for name in (*header.imported, *header.targets)]
        lines += [f"#define IMG_NORM_PIXEL {'texture2D' if is_old else 'texture'}", "#define IMG_SIZE(x) RENDERSIZE"]
        lines.append(text if is_old else text.replace("gl_FragColor", "isf_out"))
        command = ["glslangValidator", "--stdin", "-S", "frag"]
        result = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True)
        assert result.returncode == 0, f"at version {version}: {result.stdout}"
    return header.about["GLSL"]
