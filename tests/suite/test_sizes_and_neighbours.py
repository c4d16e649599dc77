"""The vectors about size and state have the sizes, places and collisions that their notes claim."""

import json
import zlib
from functools import reduce
from itertools import pairwise

import pytest
from suite.stored import BY_ID, GROUPS, input_bytes, kind_of, of_kind

from samebytes.reference.operations import OPS_OF_KIND
from samebytes.suite.load import input_of
from samebytes.targets.protocol import request_id, request_line


def rolling(step, start):
    return lambda data: reduce(lambda word, byte: step(word, byte) % 2**32, data, start)


WEAK_KEYS = {
    "long-prompt": lambda data: (len(data), data[:4096], data[-4096:]),
    "last-digit": lambda data: (len(data), data[:-2]),
    "spaces": lambda data: b"".join(data.split()),
    "case": bytes.lower,
    "outside-ascii": lambda data: (len(data), data.decode().encode("utf-16-le")[::2]),
    "same-bytes": lambda data: (sorted(data), zlib.adler32(data)),
    "hash-code": rolling(lambda word, byte: word * 31 + byte, 0),
    "djb2": rolling(lambda word, byte: word * 33 + byte, 5381),
    "crc-32": lambda data: (len(data), zlib.crc32(data)),
    "fnv-1a": rolling(lambda word, byte: (word ^ byte) * 0x01000193, 0x811C9DC5),
    "one": json.loads,
    "parts-equal": json.loads,
    "parts-printed": lambda data: data.translate(None, b'"[]'),
    "parts-traded": sorted,
}


def test_every_request_fits_what_adapters_were_told_to_allow_for():
    for vector in of_kind(*OPS_OF_KIND):
        op = "canonicalize" if kind_of(vector) == "json" else kind_of(vector)
        line = request_line(request_id(vector["id"], op), op, input_of(vector["input"]))
        assert len(line) < 90_000, vector["id"]


def test_a_neighbour_stands_straight_after_the_one_that_it_resembles():
    vectors = GROUPS["neighbours"]["vectors"]
    pairs = [
        (one["id"], other[member])
        for one, other in pairwise(vectors)
        for member in other.keys() & {"same_as", "differs_from"}
    ]
    assert len(pairs) == len(vectors) // 2
    assert all(before == named for before, named in pairs)


@pytest.mark.parametrize(("name", "key"), WEAK_KEYS.items(), ids=list(WEAK_KEYS))
def test_neighbours_share_a_weak_key(name, key):
    one, other = (input_bytes(BY_ID[f"neighbours/{name}{end}"]) for end in ("", "-again"))
    assert one != other
    assert key(one) == key(other)


@pytest.mark.parametrize("block", [1000, 1024])
def test_every_block_of_the_longest_string_ends_inside_a_character(block):
    data = input_bytes(BY_ID["sizes/string-past-64-kib"])
    assert len(json.loads(data)) > 2**16
    assert {data[at] & 0xC0 for at in range(block, len(data), block)} == {0x80}


@pytest.mark.parametrize("kind", ["invalidation", "divergence"])
def test_prefixes_that_start_alike_do(kind):
    given = BY_ID[f"{kind}/prefixes-start-alike"]["input"]
    assert given["current"][-1]["digest"][:8] == given["previous"][-1]["digest"][:8]
