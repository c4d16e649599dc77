"""Strings and numbers, and the many ways to spell them in JSON."""

import json
import math
import struct
from collections.abc import Callable
from decimal import Context, Decimal
from random import Random

from samebytes.validator.fuzz.inputs.words import EDGE_CHARACTERS, NAMES, STRINGS

_EXACT = Context(prec=1200)  # more digits than any double has


def size(random: Random, least: int, most: int) -> int:
    """Each doubling is as likely as the next, and sizes beside a power of two are favoured."""
    drawn = least * (most / least) ** random.random()
    if random.random() < 0.25:
        drawn = 2 ** round(math.log2(drawn)) + random.randint(-1, 1)
    return max(least, min(most, round(drawn)))


def _character(random: Random) -> str:
    if random.random() < 0.6:
        return random.choice(EDGE_CHARACTERS)
    point = random.randrange(random.choice([0x80, 0x800, 0x10000, 0x110000]))
    return "\ufffd" if 0xD800 <= point <= 0xDFFF else chr(point)


def text(random: Random) -> str:
    if random.random() < 0.5:
        return random.choice(random.choice([STRINGS, STRINGS, NAMES]))
    return "".join(_character(random) for _ in range(random.randrange(6)))


def long_text(random: Random, most_bytes: int) -> str:
    """One piece over and over, between two others. Escaped as ASCII, it is within `most_bytes`."""
    start = random.choice(["", "data:image/png;base64,", text(random)])
    piece, end = random.choice(["a", "a b", "\u5929", text(random) or "a"]), text(random)
    room = size(random, 400, most_bytes) - len(json.dumps(start + end))
    return start + piece * (room // (len(json.dumps(piece)) - 2)) + end


def _escape_all(value: str) -> str:
    units = value.encode("utf-16-be").hex(" ", 2).upper().split()
    return '"' + "".join(f"\\u{unit}" for unit in units) + '"'


unescaped: Callable[[object], str] = json.JSONEncoder(ensure_ascii=False).encode
_SPELLINGS: list[Callable[[str], str]] = [
    unescaped,
    json.dumps,
    lambda value: json.dumps(value).replace("/", "\\/"),
    _escape_all,
]


def spelled(random: Random, value: str) -> str:
    return random.choice(_SPELLINGS)(value)


def _any_double(random: Random) -> float:
    value: float = struct.unpack(">d", random.randbytes(8))[0]
    return value if math.isfinite(value) else 0.0


_DOUBLES: list[Callable[[Random], float]] = [
    _any_double,
    lambda random: random.uniform(-1, 1) * 10 ** random.randint(-9, 23),
    lambda random: math.ldexp(random.choice([1, -1, 3, 2 - 2**-52]), random.randint(-1074, 1022)),
    lambda random: struct.unpack("f", struct.pack("f", random.randrange(200) / 100))[0],
]


def _double(random: Random) -> float:
    return random.choice(_DOUBLES)(random)


def _near_midpoint(random: Random) -> str:
    """Halfway to the next double, or a hair to one side: where a hasty parser goes wrong."""
    value = _double(random)
    middle = _EXACT.divide(_EXACT.add(Decimal(value), Decimal(math.nextafter(value, 0))), 2)
    hair = Decimal(random.randint(-1, 1)).scaleb(middle.adjusted() - 60)
    return f"{_EXACT.add(middle, hair).normalize(_EXACT):e}"


def _with_exponent(random: Random) -> str:
    digits = random.choice(["1", "-1", "1.5", "9.999999999999999", "0", "-0", "-0.0", "0.001"])
    power = random.randint(*random.choice([(-9, 24), (-330, 310)]))
    return digits + random.choice("eE") + format(power, random.choice(["", "+04"]))


_NUMBERS: list[Callable[[Random], str]] = [
    lambda random: str(random.randint(-1000, 1000)),
    lambda random: f"{random.randint(-9, 99)}.{random.choice(['0', '5', '7', '10', '05', '000'])}",
    _with_exponent,
    lambda random: format(_double(random), random.choice(["", ".16e", ".25E", ".3e"])),
    lambda random: str(2 ** random.randint(30, 130) + random.randint(-3, 3)),
    _near_midpoint,
]


def number(random: Random) -> str:
    return random.choice(_NUMBERS)(random)


def string(random: Random) -> str:
    return spelled(random, text(random))


def literal(random: Random) -> str:
    return random.choice(["null", "true", "false"])


def scalar(random: Random) -> str:
    return random.choice([literal, number, string])(random)


def refused(random: Random) -> str:
    """REF-1 and REF-2. Now and then two halves make a pair after all."""
    if random.random() < 0.5:
        return random.choice(["NaN", "Infinity", "-Infinity", "1e309", "-2e308"])
    before = random.choice(["", "a", "\\ud83e\\udd8a"])
    after = random.choice(["", "a", "\\u0041", "\\ud800", "\\udc00"])
    return f'"{before}\\u{random.randint(0xD800, 0xDFFF):04x}{after}"'
