"""An implementation as a set of replaceable steps. With the defaults, it is the reference.

Each step is a pure function of one argument. That lets the diagnosis tell whether a fault touches
an input from the arguments that the step was given, without running the rest.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from samebytes.faults.model import steps
from samebytes.faults.model.steps import (
    Chains,
    Digits,
    Groups,
    Links,
    Members,
    Numeral,
    Order,
    Parting,
)
from samebytes.reference.chain import PREFIX, TOOL_SCHEMAS
from samebytes.reference.parse import MAX_DEPTH


@dataclass(slots=True)
class Model:
    # Reading text
    decode: Callable[[bytes], str] = bytes.decode
    repair: Callable[[str], str] = steps.same  # reached only by malformed JSON
    texts: Callable[[str], list[str]] = lambda text: [text]  # likewise
    repeated: Callable[[Members], Members] = steps.refuse  # reached only by a repeated name
    too_deep: Callable[[int], bool] = lambda depth: depth > MAX_DEPTH

    # Values
    document: Callable[[Any], Any] = steps.same
    members: Callable[[Members], Members] = steps.same
    elements: Callable[[list[Any]], list[Any]] = steps.same
    content: Callable[[str], str] = steps.same
    token: Callable[[str], str] = steps.same  # null, true, false, [] and {}

    # Key order. `skips_sorting` also gets what holds the object: "object", "array" or "".
    # It gives the order that takes the place of sorting, in that object and all that it holds.
    skips_sorting: Callable[[tuple[Members, str]], Order | None] = lambda _: None
    sort: Callable[[Members], Members] = steps.sort
    reorder: Callable[[Members], Members] = steps.same

    # Numbers
    no_double: Callable[[str], str | None] = lambda _: None  # a text made straight from the input
    read_number: Callable[[str], float] = float
    constant: Callable[[str], str | float] = steps.refuse  # NaN, Infinity and -Infinity
    overflow: Callable[[float], str] = steps.refuse
    digits: Callable[[float], Digits] = steps.shortest
    too_large: Callable[[Numeral], bool] = lambda numeral: numeral.point > 21
    too_small: Callable[[Numeral], bool] = lambda numeral: numeral.point <= -6
    signed_zero: Callable[[str], bool] = lambda _: False
    number_text: Callable[[tuple[str, str]], str] = lambda texts: texts[1]  # as read, as written

    # Writing text
    escape: Callable[[str], str] = steps.escape
    name_text: Callable[[str], str] = steps.same  # a name, once it is escaped
    lone_surrogate: Callable[[str], str] = steps.refuse
    separators: Callable[[None], tuple[str, str, str]] = lambda _: (",", ":", "")  # and indent
    encode: Callable[[str], bytes] = steps.utf8

    # The hash
    hashes_input: Callable[[None], bool] = lambda _: False
    hashed: Callable[[bytes], bytes] = steps.same
    algorithm: Callable[[bytes], bytes] = lambda data: hashlib.sha256(data).digest()
    hash_text: Callable[[bytes], str] = bytes.hex
    label: Callable[[None], str] = lambda _: "sha256:"

    # chain
    piece: Callable[[str], str] = steps.last_piece
    lower: Callable[[str], str] = lambda piece: "".join(map(str.lower, piece))
    is_reserved: Callable[[str], bool] = lambda name: name in (PREFIX, TOOL_SCHEMAS)
    fragments: Callable[[Links], Links] = steps.same
    group: Callable[[Links], Groups] = steps.group
    join: Callable[[list[str]], str] = "\n\n".join
    tools: Callable[[str | None], str | None] = steps.same
    link_bytes: Callable[[str], bytes] = str.encode
    link_digest: Callable[[bytes], str] = lambda data: hashlib.sha256(data).hexdigest()
    arrange: Callable[[Links], Links] = steps.same
    has_prefix: Callable[[Links], bool] = bool
    covered: Callable[[tuple[Links, Links]], bytes] = steps.covered  # as digests, as texts
    chain_shape: Callable[[list[dict[str, str]]], Any] = steps.same

    # invalidation and divergence
    previous: Callable[[Sequence[Mapping[str, str]] | None], Any] = steps.same
    compared: Callable[[Links], Links] = lambda links: [x for x in links if x[0] != PREFIX]
    changed: Callable[[Chains], list[str]] = steps.changed
    vanished: Callable[[Chains], list[str]] = steps.vanished
    suspects: Callable[[tuple[list[str], list[str]]], list[str]] = lambda both: both[0] + both[1]
    reason: Callable[[list[str]], str | None] = lambda names: next(iter(names), None)
    parting: Callable[[Chains], int | None] = steps.parting
    cause: Callable[[Parting], tuple[str, str]] = steps.cause
    report: Callable[[dict[str, Any]], Any] = steps.same
