"""However a file is damaged, it gives a result or an error of ours, and never one that only wraps Python's."""

import hashlib
import json
import random
import re
import time
import tomllib

import msgpack
import pytest
import yaml
from mutating import mutate_table, mutated_text
from reading import SAMPLES, opened, result

import nodegraph as ng
from nodegraph.graph import specimen, storage, text
from nodegraph.graph.assets import Bundle

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
ROUNDS = 40


def damaged(name, chance):
    """Half of the time a table stays well formed, so that the damage gets past the parser."""
    clean = SAMPLES[name].decode()
    if chance.random() < 0.5 and name.endswith(".toml"):
        mutate_table(table := tomllib.loads(clean), chance)
        return "".join(f"{text.spell(key)} = {text.spell(value, inline=True)}\n" for key, value in table.items())
    if chance.random() < 0.5 and (clean.startswith("{") or name.endswith(".tdn")):
        mutate_table(table := yaml.safe_load(clean), chance)
        return json.dumps(table)
    return mutated_text(clean, chance)


def cooks(name, data):
    started = time.process_time()
    try:
        result(opened(name, data))
    except ng.Error as error:
        assert not error.__cause__ and not re.search(r"\b[A-Z]\w+(Error|Warning):", str(error)), data
        return False
    finally:
        assert time.process_time() - started < 10, data
    return True


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file(name):
    chance = random.Random(name)
    rounds = ROUNDS // 2 if name.endswith(".svg") else ROUNDS  # Each drawing's distance field is slow to make.
    assert {cooks(name, damaged(name, chance).encode()) for _ in range(rounds)} == {True, False}


def test_a_damaged_specimen_whose_checksum_holds():
    chance, outcomes = random.Random(0), set()
    clean = b"".join(specimen.encode(Bundle(opened("graph.toml", SAMPLES["graph.toml"]), ())))
    for _ in range(ROUNDS):
        table = msgpack.unpackb(clean)
        del table["checksum"]
        mutate_table(table, chance)
        body = msgpack.packb(table | {"checksum": bytes(32)})[:-32]
        outcomes.add(cooks("a.specimen", body + hashlib.sha256(body).digest()))
    assert outcomes == {True, False}


def test_whatever_opens_is_saved_whole_with_its_comments():
    chance, saves = random.Random(0), 0
    for _ in range(10 * ROUNDS):
        try:
            graph = opened("graph.toml", f"# Kept.\n{mutated_text(SAMPLES['graph.toml'].decode(), chance)}".encode())
            graph.rename("rings", "circles")
        except ng.Error:
            continue
        saved, saves = storage.as_text(graph, graph.to_dict()).decode(), saves + 1
        assert saved.startswith("# Kept.") and text.dumps(text.loads(saved)) == text.dumps(graph.to_dict())
    assert saves > 20


SOURCE = "\nvec4 source(vec2 uv) { return vec4(1); }"
LONG = {
    "numbers.frag": "uniform float v; // (" + "11," * 50_000 + SOURCE,
    "digits.frag": "uniform float v = " + "1" * 200_000 + "x;" + SOURCE,
    "comments.frag": SOURCE + "/* " * 50_000,
    "ports.frag": "".join(f"vec4 in{index}(vec2 uv);" for index in range(5000)) + SOURCE,
    "quotes.fs": '/*{"A": 1' + '"\\' * 100_000 + "}*/",
    "key.toml": "nodegraph = 1\n" + "a." * 100_000 + "a = 1",
    "inline.toml": "nodegraph = 1\ntags = {" + "a." * 2000 + "a = 1}",
    "style.svg": f'<svg style="{"a" * 200_000}" transform="{"a" * 200_000}"><path d="L"/></svg>',
}


@pytest.mark.parametrize("name", LONG)
def test_a_long_run_of_one_thing_is_read_in_linear_time(name):
    cooks(name, LONG[name].encode())
