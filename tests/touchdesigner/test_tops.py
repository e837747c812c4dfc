"""Each TOP against TouchDesigner's formula in NumPy."""

import numpy as np
import pytest
from cooking import engine, render, uv_grid
from networks import comp, dat, loaded, lost, network, op, pixel, shown, sized, through
from PIL import Image
from scipy import integrate, ndimage

from nodegraph.exchange.touchdesigner.table import KINDS

RANDOM = np.random.default_rng(3)
A, B, C = (RANDOM.uniform(0.1, 0.9, (8, 16, 4)) for _ in range(3))
a, b = A[..., 3:], B[..., 3:]
U, V = uv_grid(16, 8)
LUMA = np.array([0.2126, 0.7152, 0.0722, 0])
Y = np.clip(B / b, 0, 1)


def close(found, wanted, tolerance=2e-3):
    np.testing.assert_allclose(found, np.broadcast_to(wanted, found.shape), atol=tolerance)


def with_alpha(color, alpha):
    return np.concatenate([np.broadcast_to(color, A.shape)[..., :3], np.broadcast_to(alpha, a.shape)], -1)


def read_at(picture, u, v, mode="nearest"):
    height, width = picture.shape[:2]
    at = [(1 - v) * height - 0.5, u * width - 0.5]
    return np.stack([ndimage.map_coordinates(picture[..., c], at, order=1, mode=mode) for c in range(4)], -1)


def laid(mixed):
    return with_alpha(A + (mixed - A) * b, a)


@pytest.mark.parametrize("type", [type for type in KINDS if type.endswith("TOP") and "render" not in type])
def test_every_top_cooks_at_its_defaults(type):
    if type not in ("glslTOP", "glslmultiTOP", "moviefileinTOP"):  # Which need a text or a file.
        assert np.isfinite(through(type, *[A, B][: 1 + (type == "lookupTOP")])).all()


LUMAS = (A - B)[..., :3] @ [0.3, 0.59, 0.11]
OPERANDS = {
    **{"add": A + B, "subtract": A - B, "divide": A / B, "average": (A + B) / 2, "multiply": A * B},
    **{"over": A + B * (1 - a), "under": B + A * (1 - b), "inside": A * b, "outside": A * (1 - b)},
    **{"atop": A * b + B * (1 - a), "xor": A * (1 - b) + B * (1 - a), "screen": A + B - A * B},
    **{"maximum": np.maximum(A, B), "minimum": np.minimum(A, B), "difference": with_alpha(abs(A - B), 1)},
    **{"exclude": with_alpha(A + B - 2 * A * B, 1), "negate": with_alpha(1 - abs(1 - A - B), 1)},
    **{"dodge": with_alpha(A / (1 - B), 1), "softlight": laid((1 - 2 * Y) * A**2 + 2 * A * Y)},
    **{"linearlight": laid(A + 2 * Y - 1), "burnlinear": laid(np.clip(A + Y - 1, 0, 1))},
    **{"reflect": laid(np.minimum(A**2 / (1 - Y + 1e-9), 1)), "glow": laid(np.minimum(Y**2 / (1 - A), 1))},
    **{"brightest": np.where(LUMAS[..., None] > 0, A, B), "dimmest": np.where(LUMAS[..., None] > 0, B, A)},
}


@pytest.mark.parametrize("operand", OPERANDS)
def test_composite(operand):
    close(through("compositeTOP", A, B, operand=operand), OPERANDS[operand])


def levelled(x):
    x = ((x[..., :3] * 0.5 + 0.25 - 0.1) / 0.9 * 1.2) ** (1 / 1.5)
    x = 0.1 + 0.7 * ((x - 0.5) * 0.8 + 0.5 - 0.1) / 0.8
    x = x * [1, 0.5, 0.9] + [0, 0, 0.1]
    return np.concatenate([x ** (1 / 2) * 0.9, a], -1) * 0.5


LEVEL = {
    "invert": 0.25,
    "blacklevel": 0.1,
    "brightness1": 1.2,
    "gamma1": 1.5,
    "contrast": 0.8,
    "inlow": 0.1,
    "inhigh": 0.9,
    "outlow": 0.1,
}
LEVEL |= {"outhigh": 0.8, "highg": 0.5, "lowb": 0.1, "gamma2": 2, "brightness2": 0.9, "opacity": 0.5}
GREY = (A @ LUMA)[..., None]
SOBEL = np.hypot(*(ndimage.sobel(GREY[..., 0], axis, mode="nearest") for axis in (0, 1)))[..., None]
RISES = [ndimage.correlate1d(GREY[..., 0], [-1, 0, 1], axis, mode="nearest") for axis in (1, 0)]
TABLE = np.broadcast_to(np.linspace(0.5, 63.5, 64)[None, :, None] / 64 * [1, 0.5, 2, 1], (1, 64, 4))
CASES = [
    ("levelTOP", [A], LEVEL, levelled(A)),
    (
        "levelTOP",
        [A],
        {"brightness1": 3, "contrast": 0.5, "clampinput": "clamp"},
        with_alpha(np.minimum(A * 3, 1) / 2 + 0.25, a),
    ),
    ("levelTOP", [A], {"clamp": True, "clamphigh2": 0.5, "higha": 0.5}, with_alpha(np.minimum(A, 0.5), a / 2)),
    ("compositeTOP", [A, B], {}, A * B),
    ("compositeTOP", [A, B, C], {"operand": "subtract"}, A - B - C),
    ("compositeTOP", [A, B], {"operand": "subtract", "swaporder": True}, B - A),
    ("overTOP", [A, B], {"tx": 0.25, "extend": "repeat"}, np.roll(A, 4, 1) + B * (1 - np.roll(a, 4, 1))),
    ("addTOP", [A, B], {}, A + B),
    ("crossTOP", [A, B], {"cross": 0.25}, 0.75 * A + 0.25 * B),
    ("switchTOP", [A, B, C], {"index": 2.5, "blend": True, "extend": "loop"}, (A + C) / 2),
    ("switchTOP", [A, B, C], {"index": 3, "extend": "zigzag"}, B),
    ("matteTOP", [A, B, C], {}, B + (A - B) * C[..., 3:]),
    ("constantTOP", [A], {"colorg": 0.5, "alpha": 0.5}, A * [0.5, 0.25, 0.5, 0.5]),
    ("constantTOP", [A], {"alpha": 0, "premultrgbbyalpha": False, "operand": "subtract"}, [1, 1, 1, 0] - A),
    ("lookupTOP", [A, TABLE], {}, A * [1, 0.5, 2, 1]),
    ("lookupTOP", [A, TABLE], {"channel": "red", "darkuv1": 1, "lightuv1": 0}, (1 - A[..., :1]) * [1, 0.5, 2, 1]),
    ("thresholdTOP", [A], {}, GREY >= 0.5),
    ("thresholdTOP", [A * 0], {"comparator": "lessorequal", "threshold": 0}, 0),
    ("thresholdTOP", [A], {"comparator": "greater", "rgb": "alpha", "alpha": "one"}, with_alpha(a <= 0.5, 1)),
    ("monochromeTOP", [A], {"mono": 0.5}, with_alpha((A + GREY) / 2, a)),
    ("monochromeTOP", [A], {"rgb": "green", "alpha": "luminance"}, with_alpha(A[..., 1:2], GREY)),
    ("hsvadjustTOP", [A], {"hueoffset": 120, "valuemult": 0.5}, with_alpha(A[..., [2, 0, 1, 3]] / 2, a)),
    (
        "mathTOP",
        [A],
        {"preop": "square", "preoff": 1, "gain": 2, "postoff": -1, "fromrange2": 4, "torange1": 1, "torange2": 0},
        (3 - 2 * A**2) / 4,
    ),
    ("mathTOP", [A], {"chanop": "max", "gain": 4, "integer": "floor"}, np.floor(4 * A.max(-1, keepdims=True))),
    (
        "limitTOP",
        [A],
        {"mintype": "clamp", "maxtype": "zigzag", "min": 0.3, "max": 0.7},
        np.maximum(0.7 - abs(A - 0.7), 0.3),
    ),
    ("limitTOP", [A], {"quantvalue": "ceiling", "vstep": 0.25}, np.ceil(A * 4) / 4),
    (
        "channelmixTOP",
        [A],
        {"red1": 0, "red3": 2, "constant4": 0.5},
        A[..., [2, 1, 2, 3]] * [2, 1, 1, 1] + [0, 0, 0, 0.5],
    ),
    (
        "reorderTOP",
        [A, B, C],
        {"outputred": "input3", "outputgreen": "input2", "outputgreenchan": "alpha", "outputalphachan": "one"},
        np.stack([C[..., 0], B[..., 3], A[..., 2], U * 0 + 1], -1),
    ),
    ("edgeTOP", [A], {"strength": 0.5, "blacklevel": 0.2}, np.clip(SOBEL * np.sqrt(0.4) - 0.2, 0, 1)),
    ("slopeTOP", [A], {"strength": 2}, np.stack([0.5 + 2 * RISES[0], 0.5 - 2 * RISES[1], U * 0 + 0.5, U * 0 + 1], -1)),
    ("flipTOP", [A], {"flipy": True}, A[::-1]),
    ("flipTOP", [A], {"flop": "topleft"}, A.swapaxes(0, 1)),
    ("flipTOP", [A], {"flop": "bottomleft"}, A[::-1].swapaxes(0, 1)[::-1]),
    ("cropTOP", [A], {"cropleft": 0.25, "croptop": 6, "croptopunit": "pixels"}, A[2:, 4:]),
    ("mirrorTOP", [A], {}, np.hstack([A[:, :8], A[:, 7::-1]])),
    ("tileTOP", [A], {"reflectx": True, "repeaty": 1}, read_at(A, 1 - abs(2 * U - 1), V)),
    ("transformTOP", [A], {"tx": 0.25, "ty": 0.25, "extend": "repeat"}, np.roll(A, (-2, 4), (0, 1))),
    ("transformTOP", [A], {"rotate": 90, "extend": "hold"}, read_at(A, 0.5 + (V - 0.5) / 2, 0.5 - (U - 0.5) * 2)),
    ("transformTOP", [A], {"xord": "tsr", "tx": 0.125, "sx": 2}, read_at(A, U / 2 + 0.125, V)),
    (
        "transformTOP",
        [A],
        {"tx": 0.5, "bgcolorr": 1, "bgcolora": 1},
        np.hstack([A[:, :8] * 0 + [1, 0, 0, 1], A[:, :8]]),
    ),
    ("fitTOP", [A], {"resolutionw": 16, "resolutionh": 12}, np.pad(A, ((2, 2), (0, 0), (0, 0)))),
    ("resolutionTOP", [A], {"outputresolution": "half"}, A.reshape(4, 2, 8, 2, 4).mean((1, 3))),
    ("remapTOP", [A, B], {"extend": "hold", "vertsource": "blue"}, read_at(A, B[..., 0], B[..., 2])),
    (
        "displaceTOP",
        [A, B],
        {"displaceweightx": 0.2, "displaceweighty": 0.1, "midpointy": 0, "uvweight": 0.5},
        read_at(A, U / 2 + 0.25 + 0.2 * (B[..., 0] - 0.5), V / 2 + 0.25 + 0.1 * B[..., 1]),
    ),
    ("levelTOP", [A], {"brightness1": 0.5, "npasses": 3}, with_alpha(A / 8, a)),
    ("levelTOP", [A], {"opacity": 0.5, "chanmask": 9}, A * [0.5, 1, 1, 0.5]),
    (
        "levelTOP",
        [A],
        {"brightness1": 2, "format": "rgba8fixed"},
        np.round(with_alpha(np.minimum(2 * A, 1), a) * 255) / 255,
    ),
    ("levelTOP", [A], {"brightness1": 2, "format": "rgba16fixed"}, with_alpha(np.minimum(2 * A, 1), a)),
    ("nullTOP", [A], {"format": "mono32float"}, with_alpha(A[..., :1], 1)),
    ("nullTOP", [A], {"format": "rgb32float"}, with_alpha(A, 1)),
    ("nullTOP", [A], {"format": "a32float"}, with_alpha(0, a)),
]


@pytest.mark.parametrize(("type", "pictures", "parameters", "wanted"), CASES, ids=[case[0] for case in CASES])
def test_formula(type, pictures, parameters, wanted):
    close(through(type, *pictures, **parameters), wanted)


KERNELS = {
    "catmull": lambda v: 1 - 2.5 * v**2 + 1.5 * abs(v) ** 3,
    "gaussian": lambda v: np.exp(-2.25 * v**2),
    "box": np.ones_like,
}


@pytest.mark.parametrize(("kernel", "size"), [("catmull", 7), ("gaussian", 5), ("box", 3)])
def test_blur_weighs_each_tap_by_the_kernels_area(kernel, size):
    weights = np.array(
        [integrate.quad(KERNELS[kernel], 2 * tap / size - 1, 2 * (tap + 1) / size - 1)[0] for tap in range(size)]
    )
    wanted = ndimage.correlate(A, np.outer(weights, weights)[..., None] / weights.sum() ** 2, mode="nearest")
    close(through("blurTOP", A, type=kernel, size=size), wanted)


@pytest.mark.parametrize(
    ("parameters", "shape"),
    [
        ({"resolutionw": 3}, (8, 16)),
        ({"outputresolution": "2x"}, (16, 32)),
        ({"outputresolution": "fit", "resolutionw": 100, "resolutionh": 12}, (12, 24)),
        ({"outputresolution": "limit", "resolutionw": 100, "resolutionh": 12}, (8, 16)),
        ({"outputresolution": "custom", "resolutionw": 3}, (256, 3)),
    ],
)
def test_resolution(parameters, shape):
    assert through("levelTOP", A, **parameters).shape[:2] == shape


def test_a_composite_has_the_size_of_its_second_input_and_a_generator_256():
    assert through("overTOP", A, B[:4, :4]).shape[:2] == (4, 4)
    assert through("overTOP", A, B[:4, :4], size="input1").shape[:2] == (8, 16)
    assert through("constantTOP").shape[:2] == (256, 256)


def test_eight_bits_are_the_default_and_are_inherited_across_components():
    inner = comp(
        "box", op("in1", "inTOP"), op("up", "mathTOP", "in1", gain=4), op("out1", "outTOP", "up"), inputs=["grey"]
    )
    for format, wanted in (("useinput", 0.25), ("rgba16float", 0.5)):
        grey = op("grey", "constantTOP", colorr=0.5, format=format)
        assert pixel(network(grey, inner, op("down", "mathTOP", "box", gain=0.25)))[0] == pytest.approx(
            wanted, abs=0.003
        )


def test_ramp():
    keys = dat("keys", [list("prgba"), ["0.25", "1", "0", "0", "1"], ["0.75", "0", "0", "1", "1"]], "tableDAT")
    keys["dat_content"][0][0] = "pos"

    def red(**parameters):
        return through("rampTOP", extra=[keys], dat="keys", **sized(16, 8), **parameters)[..., 0]

    close(red(phase=0.25, period=2), np.interp((U - 0.25) / 2, [0.25, 0.75], [1, 0], period=1), 0.004)
    close(red(type="vertical", extendleft="hold"), np.interp(V, [0.25, 0.75], [1, 0]), 0.004)
    close(red(interpnotches="step"), (U > 0.25) & (U < 0.75))
    close(red(extendleft="zero", phase=0.5), np.interp(U - 0.5, [0.25, 0.75], [1, 0]) * (U > 0.5), 0.004)
    close(
        red(type="circular", extendleft="hold"),
        np.interp(2 * np.hypot(U - 0.5, (V - 0.5) / 2), [0.25, 0.75], [1, 0]),
        0.004,
    )


def test_shapes_are_measured_in_widths_from_the_middle():
    disc = through("circleTOP", radiusx=0.2, radiusy=0.1, centerx=0.25, **sized(200, 100))[..., 3]
    assert disc.sum() == pytest.approx(np.pi * 40 * 20, rel=0.01)
    assert ndimage.center_of_mass(disc) == pytest.approx((49.5, 149.5), abs=0.01)
    box = through("rectangleTOP", sizey=0.25, sizeunit="fraction", fillcolorg=0, **sized(16, 8))
    close(box, ((abs(U - 0.5) < 0.25) & (abs(V - 0.5) < 0.125))[..., None] * [1, 0, 1, 1])


def test_noise_sums_octaves_of_the_shader_function_at_the_measured_points():
    text = """out vec4 ink;
    void main() {
        vec3 p = vec3((4.0 * gl_FragCoord.xy / 16.0 - 2.0) / 2.0, 0.0) - vec3(0.5, 0.0, 1.0);
        p += vec3(428.5, -184.5, 201.0);
        ink = vec4(TDSimplexNoise(p), TDSimplexNoise(p * 2.0), TDSimplexNoise(p * 4.0), 0.0);
    }"""
    total = through("glslTOP", extra=[dat("text", text)], pixeldat="text", **sized(16, 8)) @ [1, 0.7, 0.49, 0]
    made = through("noiseTOP", period=2, tx=0.5, tz=1, exp=2, **sized(16, 8))
    close(made, with_alpha((np.sign(total) * (0.5 * total) ** 2 + 0.5)[..., None], 1), 0.005)
    close(through("noiseTOP", A, period=2, tx=0.5, tz=1, exp=2, alpha="input"), with_alpha(made + A, a))
    assert (
        total.std() > 0.2
        and abs(through("noiseTOP", period=2, tx=0.5, tz=1, exp=2, seed=2, **sized(16, 8)) - made).max() > 0.1
    )
    assert "unpublished" in lost(network(op("it", "noiseTOP", type="sparse")))["it_note"]


def test_feedback_gives_the_previous_frame_and_its_input_while_reset():
    loop = [
        op("loop", "feedbackTOP", "show", top="sum", reset="=absTime.frame == 5"),
        op("sum", "addTOP", "show", "loop"),
    ]
    graph = network(*shown(1), *loop, op("out1", "outTOP", "sum"))
    assert [pixel(graph, frame)[0] for frame in (0, 4, 5, 6)] == [2, 6, 2, 3]


def test_a_loop_whose_sizes_follow_each_other():
    loop = [op("loop", "feedbackTOP", "show", top="mix"), op("move", "transformTOP", "loop", tx=1, extend="repeat")]
    graph = network(
        *shown(0), *shown(8, name="new"), *loop, op("mix", "crossTOP", "new", "move"), op("out1", "outTOP", "mix")
    )
    assert pixel(graph, 2)[0] == 7


def test_cache_looks_back():
    assert pixel(network(*shown("=absTime.frame"), op("old", "cacheTOP", "show", outputindex=-3)), 9)[0] == 6


def test_a_menu_may_follow_an_exposed_menu():
    pages = {"P": [{"name": "Way", "style": "Menu", "menuNames": ["add", "exclude"]}]}
    graph = network(
        *shown(0.25), op("it", "compositeTOP", "show", "show", operand="=parent().par.Way"), custom_pars=pages
    )
    assert (pixel(graph)[0], pixel(graph, Way="exclude")[0]) == (0.5, 0.375)


def test_a_picture_file(tmp_path):
    Image.new("RGB", (3, 2), (255, 0, 51)).save(tmp_path / "still.png")
    close(
        render(loaded(tmp_path, {"a.tdn": [op("it", "moviefileinTOP", file="still.png")]})),
        np.full((2, 3, 4), [1, 0, 0.2, 1]),
    )


def shader(text, *inputs, extra=(), sequences=(), **parameters):
    keys = {"sequences": dict(sequences)}
    return network(
        *extra, dat("text", text), op("it", "glslTOP", *inputs, keys=keys, pixeldat="text", **sized(1, 1), **parameters)
    )


def test_glsl_uniforms_take_the_type_that_the_shader_declares():
    text = """#extension GL_EXT_nonuniform_qualifier : require
    layout(constant_id = 0) const int STEPS = 1;
    layout(constant_id = 1) const float KEPT = 100.0;
    uniform int count;   // 1, 2 or 3
    uniform float time;  // 5 is late
    uniform vec2 pairs[2];
    uniform vec4 tint;
    out vec4 ink;
    void main() {
        float sized[STEPS];
        ink = vec4(nonuniformEXT(count) + time, pairs[1].y, tint.r, sized.length() + KEPT);
    }"""
    vectors = [{"name": "count", "valuex": 2.9, "valuey": 4}, {"name": "pairs[1]", "valuey": 6}, {"name": "unused"}]
    sequences = {
        "vec": vectors,
        "color": [{"name": "tint", "rgbr": 1, "alpha": 0.5}],
        "const": [{"name": "STEPS", "value": 3}],
    }
    assert pixel(shader(text, sequences=sequences), 60) == [2, 6, 0.5, 103]


def test_glsl_includes_dats_packs_its_inputs_and_reads_zero_beyond_them():
    text = """#include <lib/twice>
    out vec4 ink;
    void main() {
        ink.r = twice(texture(sTD2DInputs[0], vUV.st).r);
        ink.gba = vec3(texture(sTD2DInputs[0], vec2(3.0)).r, TD_NUM_2D_INPUTS, K);
    }"""
    library = comp(
        "lib", dat("twice", '#include "two"\nfloat twice(float x) { return TWO * x; }'), dat("two", "#define TWO 2.0")
    )
    extra = [*shown(3), library, dat("first", "#define K 9.0")]
    assert pixel(shader(text, None, "show", extra=extra, predat="first")) == [6, 0, 1, 9]


def test_glsl_buffers_and_compute():
    text = "layout(location = 0) out vec4 a;\nlayout(location = 1) out vec4 b;\n"
    text += "void main() { a = vec4(1); b = vec4(3, .4, 0, 1); }"
    graph = shader(text, extra=[op("second", "renderselectTOP", top="it", bufferindex=1)], numcolorbufs=2)
    assert pixel(graph, node="second") == pytest.approx([1, 0.4, 0, 1])
    text = "layout(local_size_x = 8, local_size_y = 8) in;\n"
    text += "void main() { TDImageStoreOutput(0, gl_GlobalInvocationID, vec4(5)); }"
    assert pixel(shader(text, mode="compute", computedat="text")) == [5] * 4


def test_a_broken_shader_keeps_its_text_and_its_line():
    with (
        engine(shader("out vec4 ink;\nvoid main() {\n  ink = gone;\n}")) as cooking,
        pytest.raises(Exception, match="line 3"),
    ):
        cooking.render(0)


def test_an_imported_chain_is_fused_and_cooks_once():
    chain = [op(f"n{n + 1}", "levelTOP", f"n{n}", gamma1=1.1) for n in range(6)]
    with engine(network(op("n0", "rampTOP", resolutionw=8, resolutionh=8), *chain)) as cooking:
        for frame in range(3):
            cooking.render(frame)
        assert cooking.stats()["passes"] == 1
