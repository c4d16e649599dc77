"""JSON documents, built as text so that their spellings vary."""

import json
from collections.abc import Iterable
from random import Random

from samebytes.validator.fuzz.inputs import scalars
from samebytes.validator.fuzz.inputs.words import HARD_TO_SORT, NAMES

_MOST_BYTES = 66_900  # in base64, under the 90 KB that adapters allow for
_GAPS = ["", "", "", " ", "\n", "\t", "\r\n"]
_FRAMES = ["%s", "[%s]", '{"a":%s}', '{"a":[{"b":%s}]}', " %s\n"]
_DAMAGE = [b",", b"0", b"+", b".", b"'", b'"', b"\\", b"\n", b"\f", b"//", b"]", b"}", b"x"]
_DAMAGE += [b"\0", b"\xff", b"\xc0\xaf", b"\xed\xa0\x80", b"\xe2\x82"]


def _array(elements: Iterable[str]) -> str:
    return f"[{','.join(elements)}]"


def _object(members: Iterable[tuple[str, object]]) -> str:
    return "{" + ",".join(f"{json.dumps(name)}:{value}" for name, value in members) + "}"


def _framed(random: Random, text: str) -> bytes:
    return (random.choice(_FRAMES) % text).encode()


def _value(random: Random, depth: int, repeats: bool = False) -> str:
    shape = random.choice(["scalar", "array", "object"]) if depth else "scalar"
    if shape == "scalar":
        return scalars.scalar(random)
    gap = random.choice(_GAPS)
    inner = [_value(random, depth - 1, repeats) for _ in range(random.randrange(4))]
    if shape == "array":
        return f"[{gap}{f'{gap},'.join(inner)}]"
    names = [scalars.text(random) for _ in inner]
    names = random.choices(names, k=len(names)) if repeats else list(dict.fromkeys(names))
    members = zip(names, inner, strict=False)
    return "{" + ",".join(f"{scalars.spelled(random, n)}:{gap}{v}" for n, v in members) + "}"


def _nested(random: Random) -> bytes:
    return _value(random, 3).encode()


def _hard_to_sort(random: Random) -> bytes:
    names = random.sample(random.choice(HARD_TO_SORT), random.randint(2, 4))
    return _framed(random, _object((name, index) for index, name in enumerate(names)))


def _numbers(random: Random) -> bytes:
    return _array(scalars.number(random) for _ in range(random.randint(1, 6))).encode()


def _lone_scalar(random: Random) -> bytes:
    text = random.choice([scalars.string, scalars.refused])(random)
    if random.random() < 0.7:
        return _framed(random, text)
    frames = random.choice([["[%s]"], ['{"a":%s}'], ["[%s,0]", '{"b":%s,"a":0}']])
    for frame in random.choices(frames, k=min(100, random.randrange(110))):
        text = frame % text
    return text.encode()


def _meaningful_names(random: Random) -> bytes:
    names = random.sample(NAMES, random.randint(1, 6))
    return _framed(random, _object((name, _value(random, 0)) for name in names))


def _repeated_names(random: Random) -> bytes:
    return _value(random, 3, repeats=True).encode()


def _damaged(random: Random) -> bytes:
    sound = _value(random, 2).encode()
    at = random.randint(0, len(sound))
    return sound[:at] + random.choice(_DAMAGE) + sound[at + random.randint(0, 1) :]


def _many_values(random: Random, count: int) -> list[str]:
    """Mostly of a few short values, which are quick to make, and with a surprise near the end."""
    kind = random.choice([scalars.number, scalars.string, scalars.scalar])
    few = [text for text in (kind(random) for _ in range(8)) if len(text) <= 24]
    values = random.choices([*few, "1"], k=count)
    values[-random.randint(1, 5)] = _value(random, 1)
    return values


def _large_object(random: Random) -> bytes:
    prefix = random.choice(["", "k", "\xe9"])
    numbered = (f"{prefix}{number}" for number in range(scalars.size(random, 5, 1100)))
    names = list(dict.fromkeys([*numbered, *random.choice(HARD_TO_SORT)]))
    random.shuffle(names)
    return _framed(random, _object(zip(names, _many_values(random, len(names)), strict=True)))


def _long_array(random: Random) -> bytes:
    return _framed(random, _array(_many_values(random, scalars.size(random, 8, 2200))))


def _long_string(random: Random) -> bytes:
    spell = random.choice([scalars.unescaped, json.dumps])
    text = spell(scalars.long_text(random, _MOST_BYTES - 20))
    return _framed(random, random.choice(["%s", "%s", "{%s:1}"]) % text)


SMALL = [_nested, _hard_to_sort, _numbers, _lone_scalar, _meaningful_names]
STRICT = [_repeated_names, _damaged]
LARGE = [_large_object, _long_string, _long_array]
