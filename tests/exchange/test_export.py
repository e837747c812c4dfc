"""Each export is run in another host, and compared with our own render."""

import json
import re

import numpy as np
import pytest
from cooking import engine, parsed, psnr, render
from hosts import Browser, validate
from PIL import Image

import nodegraph as ng
from nodegraph.jobs import Export
from nodegraph.lang.isf import read_header

SIZE = (32, 18)
WAVES = """
[nodes.waves]
op = "glsl"
code = '''uniform float time;
vec4 source(vec2 uv) { return vec4(0.5 + 0.5 * sin(vec3(9, 7, 5) * uv.xyx + 4 * time), 1) * (0.6 + 0.4 * uv.y); }'''
"""


def node(name, op, *inputs, **keys):
    lines = [f"{key.replace('__', '.')} = {json.dumps(value)}" for key, value in {"inputs": inputs, **keys}.items()]
    return "\n".join([f'[nodes.{name}]\nop = "{op}"', *lines, ""])


def graph_of(*parts):
    last = re.findall(r"\[nodes\.(\w+)\]", "".join(parts))[-1]
    return parsed("".join([*parts, node("out", "out", last)]), SIZE)


def reading(**keys):
    code = "uniform sampler2D a; vec4 at(sampler2D s, vec2 p) { return texture(s, p); }\n"
    code += "vec4 source(vec2 uv) { return 0.5 * (at(a, uv * 2.6 - 0.81) + texelFetch(a, ivec2(uv * 9.0), 0)); }"
    return graph_of(WAVES, node("read", "glsl", "waves", code=code, **keys))


def loop(**keys):
    return node("before", "feedback", params__target="sum", **keys) + node(
        "sum", "glsl", "before", "waves", code="vec4 blend(vec4 a, vec4 b) { return 0.9 * a.gbra + 0.1 * b; }"
    )


DIFFERENCE = "vec4 blend(vec4 a, vec4 b) { return vec4(abs(a - b).rgb * 30.0, 1.0); }"
DESKTOP = """#define TWICE(x) (2 * (x))
#if __VERSION__ >= 330 && !defined(GL_ES)
uniform mat2 turn; // 1
#endif
uniform float steps[3]; // 0.1, 0.2, 0.3
struct Ray { vec2 at; float far; };
float start = steps[1] * TWICE(1);
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;
float half_of(float x) { return x / 2; }
void main() {
    Ray ray = Ray(turn * vUV.st, 1);
    float table[] = {0, 1, 0.5f,};
    uint bits = 3;
    if (ray.at.x > 0.9) discard;
    first = vec4(1);
    second = vec4(start.xx * half_of(bits & 1), table[int(ray.at.x * 3)], ray.far > 0 ? 1 : 0.5);
    second.r += texture(sTD2DInputs[int(ray.far)], ray.at).r / 2 * uTD2DInfos[0].res.z / 32;
}"""
GRAPHS = {
    "zero": lambda: reading(extend="zero"),
    "repeat": lambda: reading(extend="repeat"),
    "mirror nearest": lambda: reading(extend="mirror", filter="nearest"),
    "feedback": lambda: graph_of(WAVES, loop(inputs=["waves"])),
    "both frames": lambda: graph_of(WAVES, loop(), node("moved", "glsl", "sum", "before", code=DIFFERENCE)),
    "delay": lambda: graph_of(WAVES, node("late", "delay", "waves", params__frames=2)),
    "state rests while hidden": lambda: graph_of(
        WAVES, loop(), node("pick", "switch", "waves", "sum", params__index="=frame > 8 and frame % 3 == 0")
    ),
    "cross-fade": lambda: graph_of(
        WAVES, loop(), node("pick", "switch", "waves", "sum", params__index="=time * 4 - 1.5", params__blend=True)
    ),
    "memory in expressions": lambda: graph_of(
        node("c", "constant", params__color=["=integrate(time * 4)", "=lag(frame > 20, 0.1)", "=noise(time * 9)"])
    ),
    "a size that moves": lambda: graph_of(WAVES, node("soft", "blur", "waves", params__radius="=time * 2")),
    "one channel": lambda: graph_of(
        WAVES, node("grey", "null", "waves", format="r16f", size=0.5), node("up", "null", "grey", size=2)
    ),
    "palette": lambda: graph_of(WAVES, node("colors", "lookup", "waves")),
    "desktop glsl": lambda: graph_of(
        WAVES, node("two", "glsl", "waves", "waves", code=DESKTOP), node("one", "null", "two.second")
    ),
}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    opened = Browser(tmp_path_factory.mktemp("profile"))
    yield opened
    opened.close()


def exported(graph, path):
    """Its notices."""
    return Export(graph, str(path)).run()[1]


def own(graph, frame=30, **values):
    with engine(graph) as cooking:
        for name, value in values.items():
            cooking.set(name, value)
        return np.clip(cooking.render(frame), 0, 1)


@pytest.mark.parametrize("name", GRAPHS)
def test_both_hosts_give_our_picture(name, browser, tmp_path):
    graph = GRAPHS[name]()
    wanted = own(graph)
    assert wanted[..., :3].max() > 0.2
    exported(graph, tmp_path / "x.html")
    browser.open(tmp_path / "x.html")
    assert psnr(browser.render(30), wanted) > 45
    exported(graph, tmp_path / "x.fs")
    validate(tmp_path / "x.fs")
    assert psnr(render(ng.load(tmp_path / "x.fs"), 30), wanted) > 45


@pytest.mark.parametrize("name", ["kaleidoscope", "twisted-type"])
def test_gallery_graphs(name, browser, tmp_path):
    graph = ng.load(name)
    graph.configure(size=(64, 36))
    exported(graph, tmp_path / "x.html")
    browser.open(tmp_path / "x.html")
    exported(graph, tmp_path / "x.fs")
    validate(tmp_path / "x.fs")
    assert min(psnr(got, own(graph)) for got in (browser.render(30), render(ng.load(tmp_path / "x.fs"), 30))) > 40


def test_steps_and_warmup_run_on_a_page_and_are_refused_by_isf(browser, tmp_path):
    for graph, why in [
        (graph_of(WAVES, loop(params__steps=3)), "steps"),
        (graph_of("warmup = 5", WAVES, loop()), "warmup"),
    ]:
        exported(graph, tmp_path / "x.html")
        browser.open(tmp_path / "x.html")
        assert min(psnr(browser.render(frame), own(graph, frame)) for frame in (4, 1)) > 45
        with pytest.raises(ng.Error, match=f"'{why}'.*: 'before'"):
            exported(graph, tmp_path / "x.fs")


def test_the_portable_subset_is_claimed_only_where_it_holds(tmp_path):
    def versions(body):
        graph = graph_of(node("a", "glsl", code=f"uniform float n; // 3\nvec4 source(vec2 uv) {{ {body} }}"))
        notices = exported(graph, tmp_path / "x.fs")
        assert psnr(render(ng.load(tmp_path / "x.fs")), own(graph, 0)) > 45
        return validate(tmp_path / "x.fs"), notices

    plain = (
        "float s = 0; for (int i = 0; i < 3; i++) s += round(uv.x * i) + max(i % 2, 0); return vec4(tanh(s), 0, 0, 1);"
    )
    assert versions(plain) == ([100, 110, 330], [])
    assert versions(plain.replace("i < 3", "i < n")) == (
        [330],
        ["it needs a host with GLSL 3.30, since it uses loops of no fixed length"],
    )


CONTROLS = """
description = "</script><script>window.broken = 1</script> */ IMG_SIZE(x)"
exposed.mix = {type = "float", default = 0.5, max = 1, label = "<img src=x onerror='window.broken = 1'>"}
exposed.mode = {type = "menu", options = ["dark", "bright"]}
exposed.tint = {type = "color", default = "#ff8800"}
exposed.inks = {type = "palette", default = "ice"}
presets.strong = {mix = 1, mode = "bright"}
"""
TINTED = """uniform float a, b; uniform vec4 tint; uniform sampler2D inks; // palette=mono
vec4 recolor(vec4 c) { return vec4((c.rgb * tint.rgb * a + b + texture(inks, vec2(0.3)).rgb * 0.1) * c.a, c.a); }"""


@pytest.fixture
def controlled():
    values = {"params__a": "=mix", "params__b": "=0.2 * (mode == 'bright') + bass", "params__tint": "=tint"}
    last = node("t", "glsl", "photo", code=TINTED, params__inks="=inks", **values)
    return graph_of(CONTROLS, WAVES, node("photo", "in", "waves"), last)


def test_isf_inputs_follow_the_graphs_controls_sound_and_input(controlled, tmp_path):
    assert "frozen" in (notice := exported(controlled, tmp_path / "x.fs")[0])
    assert notice.endswith(": inks")
    validate(tmp_path / "x.fs")
    header = read_header((tmp_path / "x.fs").read_text())
    assert header.about["DESCRIPTION"] == controlled.data["description"]
    assert [found.name for found in header.inputs] == ["inputImage", "mixValue", "mode", "tint", "bass"]
    photo = np.random.default_rng(1).uniform(0.2, 1, (*SIZE[::-1], 4))
    with engine(controlled) as ours, engine(ng.load(tmp_path / "x.fs")) as theirs:
        ours.set("mix", 0.25), ours.feed("bass", 0.1), ours.set_input(None, photo, alpha="straight")
        theirs.set("mixValue", 0.25), theirs.set("bass", 0.1), theirs.set_input(None, photo, alpha="straight")
        for cooking in (ours, theirs):
            cooking.set("mode", "bright")
        assert psnr(ours.render(), theirs.render()) > 50


def test_a_pages_controls_presets_and_text(controlled, browser, tmp_path):
    exported(controlled, tmp_path / "x.html")
    browser.open(tmp_path / "x.html")
    assert browser.run("[window.broken, document.images.length]") == [None, 0]
    assert controlled.data["description"] in browser.run("document.querySelector('form').textContent")
    browser.run("nodegraph.preset('strong'); nodegraph.set('tint', '#00ff88')")
    assert psnr(browser.render(2), own(controlled, 2, mix=1, mode="bright", tint="#00ff88")) > 45
    browser.run("{ const s = document.querySelector('[type=range]'); s.value = 0.25; s.oninput(); }")
    assert browser.run("nodegraph.get('mix')") == 0.25
    browser.run(
        "nodegraph.play(); new Promise(function wait(done) { player.frame > 4 ? done() : setTimeout(wait, 9, done); })"
    )


def test_a_picture_dropped_on_a_page_feeds_its_input(browser, tmp_path):
    photo = np.random.default_rng(2).integers(0, 256, (5, 7, 3), np.uint8)
    Image.fromarray(photo).save(tmp_path / "photo.png")
    exported(graph_of(WAVES, node("photo", "in", "waves")), tmp_path / "x.html")
    browser.open(tmp_path / "x.html")
    browser.run(f"""{{
        const dataTransfer = new DataTransfer(), bytes = new Uint8Array({list((tmp_path / "photo.png").read_bytes())});
        dataTransfer.items.add(new File([bytes], "photo.png", {{ type: "image/png" }}));
        canvas.dispatchEvent(new DragEvent("drop", {{ dataTransfer, bubbles: true }}));
        new Promise(function wait(done) {{ player.inputs[0] ? done() : setTimeout(wait, 9, done); }});
    }}""")
    assert (np.rint(browser.render(0)[..., :3] * 255) == photo).all()
    assert browser.run(f"""(async () => {{
        const former = opened.get("photo").src, bytes = new Uint8Array({list((tmp_path / "photo.png").read_bytes())});
        await openFile("photo", new File([bytes], "next.png", {{ type: "image/png" }}));
        return Object.assign(new Image(), {{ src: former + "#again" }}).decode().then(() => false, () => true);
    }})()"""), "the file that it replaced is still held"


def test_images_are_embedded_or_put_beside_it_and_overwrite_nothing(browser, tmp_path):
    photo = np.random.default_rng(3).integers(0, 256, (6, 10, 3), np.uint8)
    (tmp_path / "home").mkdir()
    Image.fromarray(photo).save(tmp_path / "photo.png")
    (tmp_path / "home/g.toml").write_text(
        "nodegraph = 1\n" + node("a", "image", file="../photo.png") + node("out", "out", "a")
    )
    graph = ng.load(tmp_path / "home/g.toml")
    with pytest.raises(ng.Error, match="--allow"):
        exported(graph, tmp_path / "x.html")
    Export(graph, str(tmp_path / "x.html"), [tmp_path]).run()
    browser.open(tmp_path / "x.html")
    assert (np.rint(browser.render(0)[..., :3] * 255) == photo).all()
    for _ in range(2):
        assert [path.name for path in Export(graph, str(tmp_path / "x.fs"), [tmp_path]).run()[0]] == ["x.fs", "x-1.png"]
    assert (render(ng.load(tmp_path / "x.fs"), dtype="uint8")[..., :3] == photo).all()
    (tmp_path / "y-1.png").write_text("mine")
    with pytest.raises(ng.Error, match="exists already"):
        Export(graph, str(tmp_path / "y.fs"), [tmp_path]).run()
    assert not (tmp_path / "y.fs").exists()


@pytest.mark.parametrize(
    ("parts", "suffix", "message"),
    [
        ([node("sound", "chop.spectrum"), node("bars", "chop.to_image", "sound")], ".html", "'bars', 'sound'"),
        ([WAVES, node("late", "delay", "waves", params__frames=20)], ".fs", "hosts have 16.*'late'"),
        (
            [node("a", "glsl", code="vec4 source(vec2 uv) { return vec4(bitCount(int(uv.x))); }")],
            ".html",
            "bitCount.*'a'",
        ),
        ([node("a", "glsl", code="vec4 source(vec2 uv) {\nreturn oops; }")], ".fs", "node 'a': line 2"),
        ([node("a", "placeholder", params__reason="a laser")], ".html", "a laser"),
        ([WAVES], ".png", "must end in one of"),
    ],
)
def test_a_refusal_names_the_nodes_and_writes_nothing(parts, suffix, message, tmp_path):
    with pytest.raises(ng.Error, match=message):
        exported(graph_of(*parts), tmp_path / f"x{suffix}")
    assert not list(tmp_path.iterdir())


def test_an_import_becomes_our_own_graph_and_is_never_written_over(tmp_path):
    (tmp_path / "a.fs").write_text('/*{"CREDIT": "Me"}*/ void main() { gl_FragColor = vec4(0.25, 0.5, 1, 1); }')
    with pytest.raises(ng.Error, match="also an input"):
        exported(str(tmp_path / "a.fs"), tmp_path / "a.fs")
    exported(str(tmp_path / "a.fs"), tmp_path / "ours.toml")
    graph = ng.load(tmp_path / "ours.toml")
    graph.configure(size=(2, 2))
    assert (graph.data["author"], render(graph)[0, 0].tolist()) == ("Me", [0.25, 0.5, 1, 1])
