"""A grade and a vignette over a folder of photos, with no engine. Arguments: moderngl or opencv; from; to."""

import sys
from pathlib import Path

import numpy as np

GRADE = """vec4 recolor(vec4 c, vec2 uv) {
    vec3 color = pow(c.rgb, vec3(0.8));
    color = mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, 1.3) * vec3(1.0, 0.95, 0.85);
    return vec4(color * (1.0 - dot(uv - 0.5, uv - 0.5)), c.a);
}"""


def with_moderngl(photos: list[Path], folder: Path) -> None:
    import moderngl
    from PIL import Image

    context = moderngl.create_context(standalone=True, backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1")
    program = context.program(
        "#version 330\nout vec2 uv; void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;"
        "gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0); }",
        f"#version 330\nuniform sampler2D photo; in vec2 uv; out vec4 color; {GRADE}"
        "void main() { color = recolor(texture(photo, uv), uv); }",
    )
    triangle, size = context.vertex_array(program, []), Image.open(photos[0]).size
    texture, target = context.texture(size, 4), context.simple_framebuffer(size)
    texture.filter = moderngl.NEAREST, moderngl.NEAREST
    texture.use()
    target.use()
    pixels = bytearray(size[0] * size[1] * 4)
    for photo in photos:
        texture.write(Image.open(photo).tobytes("raw", "RGBX"))
        triangle.render(vertices=3)
        target.read_into(pixels, components=4)
        Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1).save(folder / photo.name, quality=95, subsampling=0)


def with_opencv(photos: list[Path], folder: Path) -> None:
    import cv2

    gamma = np.rint(np.linspace(0, 1, 256) ** 0.8 * 255).astype(np.uint8)
    matrix = (1.3 * np.eye(3) - 0.3 * np.array([0.0722, 0.7152, 0.2126])) * np.array([[0.85], [0.95], [1.0]])
    y, x = np.meshgrid(*(np.linspace(-0.5, 0.5, side) for side in cv2.imread(photos[0]).shape[:2]), indexing="ij")
    vignette = np.rint(255 * (1 - x * x - y * y)).astype(np.uint8)[..., None].repeat(3, axis=2)
    quality = [cv2.IMWRITE_JPEG_QUALITY, 95, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444]
    for photo in photos:
        graded = cv2.transform(cv2.LUT(cv2.imread(photo), gamma), matrix)
        cv2.imwrite(folder / photo.name, cv2.multiply(graded, vignette, scale=1 / 255), quality)


if __name__ == "__main__":
    run = {"moderngl": with_moderngl, "opencv": with_opencv}[sys.argv[1]]
    run(sorted(Path(sys.argv[2]).iterdir()), Path(sys.argv[3]))
