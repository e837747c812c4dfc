"""The comment that follows a uniform: `// default [low, high] {menu, options} key=value Help.`, each part optional."""

import re
from typing import Any

_NUMBER = r"[-+]?(?:\d++(?:\.\d*+)?|\.\d+)(?:[eE][-+]?\d+)?"
_NUMBERS = rf"\s*{_NUMBER}f?(?:\s*,\s*{_NUMBER}f?)*\s*"
_END = r"(?:\.?$|\s+)"
_RANGE = rf"\[\s*({_NUMBER})\s*,\s*({_NUMBER})\s*\]"
_LIST = re.compile(
    rf"(?:(?:\w*vec\d|mat\d)?\({_NUMBERS}\)|\[{_NUMBERS}\]|{_NUMBER}f?(?:\s*,\s*{_NUMBER}f?)*)(?:{_END}|(?=\[))"
)
_WORD = re.compile(rf"(#[0-9a-fA-F]{{3,8}}|true|false|=[^\s=]\S*){_END}")
_MENU = re.compile(r"(\w*)\s*\{(\s*\w+(?:\s*,\s*\w+)+)\s*\}\s*")
_SETTING = re.compile(rf'(min|max|unit|group|label|type|palette)=(?:"([^"]*)"|(\S+)){_END}')


def read_annotation(comment: str, scalar: bool) -> dict[str, Any]:
    """The parts that a comment has, under the names that an exposed parameter gives them; or `derived`, after `:=`."""
    if comment.startswith(":="):
        return {"derived": comment[2:].strip()}
    found: dict[str, Any] = {}
    comment = comment.replace("\N{MINUS SIGN}", "-").lstrip("/< ")  # Documentation comments open with /// or ///<.
    if match := _MENU.match(comment):
        options = re.findall(r"\w+", match[2])
        found |= {"type": "menu", "options": options, "default": match[1] or options[0]}
    elif match := _WORD.match(comment):
        found["default"] = {"true": True, "false": False}.get(match[1], match[1])
    elif not (scalar and comment.startswith("[")) and (match := _LIST.match(comment)):
        values = [float(number) for number in re.findall(rf"(?<![\w.]){_NUMBER}", match[0])]
        found["default"] = values[0] if len(values) == 1 else values
    rest = comment[match.end() :] if match else comment
    if match := re.match(rf"{_RANGE}\s*", rest):
        found["range"], rest = [float(match[1]), float(match[2])], rest[match.end() :]
    while match := _SETTING.match(rest):
        key, value, rest = match[1], match[2] or match[3], rest[match.end() :]
        found[key] = float(value) if key in ("min", "max") and re.fullmatch(_NUMBER, value) else value
    return found | {"help": rest}
