"""Importing Shadertoy's JSON, as the site exports it or its API gives it: a `glsl` node for each tab."""

import posixpath
import re
from typing import Any

from .. import limits
from ..errors import FileError
from ..graph.files import Asset
from ..graph.graph import Graph
from ..lang.glsl import Listing
from ..lang.source import Source
from .importing import imported, placeholder
from .wrapping import Table, add, add_input, add_picture_of, finish, interface_of, member, part, read_json

FULL_SIZE = ["=width", "=height"]
NOISE = part("stand_in_noise", size=[256, 256], format="rgba8")
_VOLUME = part("stand_in_noise", size=[32, 32 * 32], format="rgba8")
_BUFFER_IDS = [("4dXGR8", "257"), ("XsXGR8", "258"), ("4sXGR8", "259"), ("XdfGR8", "260")]
_CUBE_IDS = ("4dX3Rr", "41")
_SOUNDS = ("music", "musicstream", "mic")
_FEEDING = {"cubemap": " Feed it a panorama.", "volume": " Feed it square slices, one above another."}
_DEFAULT_LICENSE = "CC BY-NC-SA 3.0, which is Shadertoy's default"
_LICENSE = re.compile(r"^[ \t]*(?://|/?\*)[ \t*/]*(?:SPDX-License-Identifier:)?[ \t]*(.*)$", re.M)
_TABS = limits.Limit(16, "tabs in one Shadertoy shader")


def read(asset: Asset) -> Graph:
    shaders = _shaders(read_json(asset))
    info, tabs = member(shaders[0], "info", dict, {}), member(shaders[0], "renderpass", list)
    _TABS.check(len(tabs))
    nodes = _Tabs(asset, tabs).nodes
    if len(shaders) > 1:
        add(nodes, "others", placeholder(f"the {len(shaders) - 1} shader(s) after the file's first", needed=False))
    link = f"https://www.shadertoy.com/view/{info['id']}" if info.get("id") else ""
    about = {
        "name": member(info, "name", str, ""),
        "description": "\n\n".join(filter(None, [member(info, "description", str, ""), link])),
        "author": member(info, "username", str, ""),
        "license": _license("\n".join(member(tab, "code", str) for tab in tabs)),
        "tags": [str(tag) for tag in member(info, "tags", list, [])],
    }
    return imported(about | {"nodes": nodes}, asset)


def _shaders(data: Any) -> list[Table]:
    if isinstance(data, dict) and isinstance(data.get("Error"), str):
        raise FileError(f"this is an error from Shadertoy's API, not a shader: {data['Error'][:200]}")
    found = data.get("shaders", [data]) if isinstance(data, dict) else data
    found = [each.get("Shader", each) for each in found if isinstance(each, dict)] if isinstance(found, list) else []
    if not found or not isinstance(found[0], dict) or "renderpass" not in found[0]:
        raise FileError("this JSON is not a Shadertoy shader: it has no 'renderpass'")
    return found


def _license(code: str) -> str:
    stated = (found[1] for found in _LICENSE.finditer(code) if re.search(r"licen[sc]e|\bCC0\b", found[0], re.I))
    return next(stated, _DEFAULT_LICENSE).strip(" \t\r*/")[:300]


def _letter(id: str) -> str:
    return next((letter for letter, ids in zip("abcd", _BUFFER_IDS, strict=True) if id in ids), "")


def _output(tab: Table) -> str:
    return next((str(output.get("id")) for output in member(tab, "outputs", list, []) if isinstance(output, dict)), "")


class _Tabs:
    def __init__(self, asset: Asset, tabs: list[Any]) -> None:
        self.asset = asset
        self.nodes: dict[str, Table] = {}
        self._sources: dict[str, str] = {}  # The node for each thing that a channel has been bound to so far.
        kinds: dict[str, list[Table]] = {}
        for tab in tabs:
            kinds.setdefault(member(tab, "type", str, "image"), []).append(tab)
        if "image" not in kinds:
            raise FileError("the shader has no Image tab")
        self.common = "\n".join(member(tab, "code", str) for tab in kinds.pop("common", []))
        buffers = sorted(kinds.pop("buffer", []), key=lambda t: _letter(_output(t)) or str(t.get("name"))[-1:].lower())
        self.buffers = {_output(tab): f"buffer_{'abcdefghijklmnop'[k]}" for k, tab in enumerate(buffers)}
        if all(map(_letter, self.buffers)) and len(set(map(_letter, self.buffers))) == len(self.buffers):
            self.buffers = {id: f"buffer_{_letter(id)}" for id in self.buffers}
        self.cubes = {*_CUBE_IDS, *map(_output, kinds.pop("cubemap", []))}
        for tab in buffers:
            self.nodes[self.buffers[_output(tab)]] = self._tab(tab, {"buffer": True})
        self.nodes["image"] = self._tab(kinds.pop("image")[0], {})
        for kind in kinds:
            add(self.nodes, f"{kind}_tab", placeholder(f"the {kind} tab, which draws nothing", needed=False))
        self.nodes = finish(self.nodes, "image")

    def _tab(self, tab: Table, params: Table) -> Table:
        bindings = {f"iChannel{member(found, 'channel', int)}": found for found in member(tab, "inputs", list, [])}
        volumes = [name for name, found in bindings.items() if _kind(found) == "volume"]
        common, own = (_reading_volumes(text, volumes) for text in (self.common, member(tab, "code", str)))
        node: Table = {"op": "glsl", "code": {"common": common, "pixel": own} if common.strip() else own}
        interface = interface_of(node, self.asset)
        inputs = {}
        for name in sorted(bindings):
            if interface.error or any(port.name == name for port in interface.inputs):
                inputs[name] = self._channel(bindings[name], name)
                sampler = member(bindings[name], "sampler", dict, {})
                if sampler.get("filter") in ("nearest", "mipmap"):
                    params[f"{name}_filter"] = sampler["filter"]
                if sampler.get("wrap") == "repeat":
                    params[f"{name}_extend"] = "repeat"
        return node | ({"inputs": inputs, "size": FULL_SIZE} if inputs else {}) | {"params": params}

    def _channel(self, binding: Table, channel: str) -> str:
        id, kind = str(binding.get("id")), _kind(binding)
        if id in self.buffers and self.buffers[id] in self.nodes:
            return self.buffers[id]  # It has been drawn this frame.
        if id in self.buffers or _letter(id):
            kind = "buffer"
        key = "sound" if kind in _SOUNDS else kind + id + _path(binding)
        if key not in self._sources:
            self._sources[key] = self._source(kind, id, channel, _path(binding))
        sampler = member(binding, "sampler", dict, {})
        is_picture = kind in ("texture", "video", "webcam")
        changes = {
            "flip": str(sampler.get("vflip", True)).lower() == "false",
            "decode": str(sampler.get("srgb")).lower() == "true",
        }
        if is_picture and any(changes.values()):
            source = self._sources[key]
            return add(self.nodes, f"{source}_as_bound", part("channel_binding", source, params=changes))
        return self._sources[key]

    def _source(self, kind: str, id: str, channel: str, path: str) -> str:
        nodes = self.nodes
        if kind == "buffer" and id in self.buffers:
            return add(nodes, f"{self.buffers[id]}_before", {"op": "feedback", "params": {"target": self.buffers[id]}})
        if kind == "buffer":
            return add(nodes, "empty_buffer", {"op": "null"})
        if kind == "cubemap" and id in self.cubes:
            return add(nodes, "cube_a", placeholder("the Cube A tab: drawing into a cube map is not supported"))
        if kind in _SOUNDS:
            spectrum = add_picture_of(nodes, "sound", "chop.spectrum", scale="linear", samples=512)
            waveform = add_picture_of(nodes, "sound", "chop.waveform", samples=512)
            return add(nodes, "sound", part("sound_rows", spectrum, waveform, size=[512, 2], format="rgba8"))
        if kind == "keyboard":
            held = add_picture_of(nodes, "keys", "chop.keyboard", by_code=True)
            before = add(nodes, "keys_before", {"op": "feedback", "size": [256, 3], "params": {"target": "keys"}})
            return add(nodes, "keys", part("key_rows", held, before, size=[256, 3]))
        if kind not in ("texture", "cubemap", "volume", "video", "webcam"):
            return add(nodes, channel, placeholder(f"a channel of the unknown kind '{kind}'"))
        comment = f"The {kind} {posixpath.basename(path)}".strip() + " is not in the file, so this shows a stand-in."
        stand_in = {"texture": dict(NOISE), "volume": dict(_VOLUME)}.get(kind)
        name = add_input(nodes, channel, stand_in, comment + _FEEDING.get(kind, ""))
        add(nodes, f"{name}_media", placeholder(f"{comment[:-1]}: feed the input '{name}'", needed=False))
        return name


def _path(binding: Table) -> str:
    return str(binding.get("filepath") or binding.get("src") or "")


def _kind(binding: Table) -> str:
    guess = "keyboard" if "keyboard" in _path(binding) else "music" if _path(binding).endswith(".mp3") else "texture"
    return str(binding.get("type") or binding.get("ctype") or guess)


def _reading_volumes(code: str, channels: list[str]) -> str:
    source = Source(Listing.of(code))
    for index in source.find(*channels):
        if source.word(index - 2) in ("texture", "textureLod"):
            source.texts[index - 2] = "textureVolume"
    return source.listing().text
