"""Gray-Scott at 512x512 in a peer. Arguments: its name and a number of steps. It prints their CPU and wall seconds."""

import os
import sys
import time

import numpy as np

SIDE, STEPS = 512, int(sys.argv[2])
FRAGMENT = """
vec2 at(float x, float y) { return texture(iScreen1x0, astuv + vec2(x, y) / 512.0).rg; }
void main() {
    vec2 c = at(0.0, 0.0);
    vec2 spread = at(1.0, 0.0) + at(-1.0, 0.0) + at(0.0, 1.0) + at(0.0, -1.0) - 4.0 * c;
    float reaction = c.x * c.y * c.y;
    c += vec2(0.2, 0.1) * spread + vec2(0.037 * (1.0 - c.x) - reaction, reaction - 0.097 * c.y);
    fragColor = vec4(iFrame > 0 ? c : length(astuv - 0.5) < 0.1 ? vec2(0.5, 0.25) : vec2(1.0, 0.0), 0.0, 1.0);
}"""
marks = []


def mark():
    marks.append((time.process_time(), time.perf_counter()))


def numba():
    from numba import njit, prange

    @njit(parallel=True, fastmath=True, cache=True)
    def step(u, v, next_u, next_v):
        for y in prange(SIDE):
            up, down = (y + 1) % SIDE, (y - 1) % SIDE
            for x in range(SIDE):
                right, left = (x + 1) % SIDE, (x - 1) % SIDE
                a, b = u[y, x], v[y, x]
                reaction = a * b * b
                next_u[y, x] = a + 0.2 * (u[up, x] + u[down, x] + u[y, right] + u[y, left] - 4 * a)
                next_u[y, x] += 0.037 * (1 - a) - reaction
                next_v[y, x] = b + 0.1 * (v[up, x] + v[down, x] + v[y, right] + v[y, left] - 4 * b)
                next_v[y, x] += reaction - 0.097 * b

    is_seed = np.hypot(*np.mgrid[-0.5 : 0.5 : SIDE * 1j, -0.5 : 0.5 : SIDE * 1j]) < 0.1
    fields = [np.where(is_seed, *values).astype(np.float32) for values in [(0.5, 1), (0.25, 0)] * 2]
    for index in range(STEPS + 1):
        step(*fields)
        fields = fields[2:] + fields[:2]
        if index in (0, STEPS):
            mark()


def shaderflow():
    os.environ["WINDOW_BACKEND"] = "headless"
    from shaderflow.scene import ShaderScene

    class Scene(ShaderScene):
        count = 0

        def build(self):
            self.shader.fragment = FRAGMENT
            texture = self.shader.texture
            texture.temporal, texture.components, texture.dtype = 2, 2, np.float32
            texture.filter, texture.anisotropy = "nearest", 1

        def update(self):
            if self.count in (5, STEPS + 5):
                self.opengl.finish()
                mark()
            self.count += 1

    Scene().main(width=SIDE, height=SIDE, fps=60, time=(STEPS + 10) / 60, subsample=1, freewheel=True)


{"numba": numba, "shaderflow": shaderflow}[sys.argv[1]]()
print(marks[1][0] - marks[0][0], marks[1][1] - marks[0][1])
