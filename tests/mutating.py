"""Seeded damage to text, and to the tables that it holds."""

import re

_PIECE = re.compile(r"\d+\.?\d*|\w+|\s+|.", re.S)
_NUMBERS = ["0", "-1", "0.5", "3", "1e30", "-1e30", "1e308", "1e999", "1e-320", "9" * 30, "9" * 5000, "nan", "inf"]
_MARKS = [*"()[]{}<>\"'\\#=,;:.*/-$&%!?@\n\0\x01²é", "/*", "//", "'''", "null", "true", '""', "[]", "{}"]
_VALUES = [
    *(0, -1, 0.5, 3, 1e30, 1e308, 10**18, float("nan"), float("inf"), True, [], {}, [[]], [{}], [1], [1, 2], [0, 0]),
    *("", " ", "x", "=", "=time", "=1/0", "=[1, 2]", "='a'", "=nodes", "a.b", "a/b", "\0", ["x"], {"a": 1}, {"a": {}}),
]


def mutated_text(text, random):
    pieces = _PIECE.findall(text)
    for _ in range(random.choice((1, 1, 2, 4))):
        numbers = [index for index, piece in enumerate(pieces) if piece[:1].isdigit()]
        at, other = random.randrange(len(pieces)), random.randrange(len(pieces))
        match random.randrange(7):
            case 0:
                pieces[at : at + random.choice((1, 1, 3, 10, 1000))] = [""]
            case 1:
                pieces[at] = pieces[other]
            case 2:
                pieces[at:at] = pieces[other : other + random.randint(1, 12)]
            case 3:
                pieces[at] = random.choice(_MARKS) + random.choice(("", pieces[at]))
            case 4:
                pieces[at] = "".join(pieces[at : at + random.randint(1, 3)])[:20] * random.choice((2, 40, 1500))
            case _:
                pieces[random.choice(numbers or [at])] = random.choice(_NUMBERS)
    return "".join(pieces)


def mutate_table(table, random):
    """Drop, rename or replace one entry, at any depth."""
    places = list(_places(table))
    (holder, key), (other, other_key) = random.choice(places), random.choice(places)
    match random.randrange(6):
        case 0:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[str(other_key)] = holder.pop(key)
        case 2 if not isinstance(other[other_key], dict | list):
            holder[key] = other[other_key]
        case 3 if isinstance(holder[key], str) and holder[key]:
            holder[key] = mutated_text(holder[key], random)
        case _:
            holder[key] = random.choice(_VALUES)


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])
