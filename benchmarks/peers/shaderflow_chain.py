"""`chain.toml` in ShaderFlow, a pass per effect. Arguments: a number of frames, and a .mp4 or a raw .yuv to write."""

import os
import sys

os.environ["WINDOW_BACKEND"] = "headless"

from chain import HEIGHT, WIDTH, effects
from shaderflow.scene import ShaderScene
from shaderflow.shader import ShaderProgram


class Chain(ShaderScene):
    def build(self):
        shaders = effects()
        for index, effect in reversed(list(enumerate(shaders))):  # Programs run in reverse order of creation.
            program = self.shader if index == len(shaders) - 1 else ShaderProgram(scene=self, name=f"pass{index}")
            image = f"pass{index - 1 if index else 1}"
            program.fragment = f"{effect}void main() {{ fragColor = effect({image}, astuv, iTime); }}"
            program.texture.anisotropy = 1
            program.texture.repeat(False)


frames, output = int(sys.argv[1]), sys.argv[2]
scene = Chain()
if output.endswith(".yuv"):
    scene.ffmpeg.rawvideo()
else:
    scene.ffmpeg.h264(preset="veryfast", crf=20)
scene.main(width=WIDTH, height=HEIGHT, fps=60, time=frames / 60, subsample=1, freewheel=True, output=output)
