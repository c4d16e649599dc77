"""A block as the model sees it, and its digest.

The model sees no cache markers and no nulls, takes a string for a list of one text part, and sees
the order of names only in schemas and tool inputs. So these two are one block:

    {"role": "user", "content": "Hi", "name": null}
    {"content": [{"type": "text", "text": "Hi", "cache_control": {}}], "role": "user"}
"""

from hashlib import sha256
from typing import Any, NamedTuple

from samebytes.prompts import stubs
from samebytes.providers.common.prompt import PromptRules
from samebytes.providers.common.splitting import ITEM
from samebytes.values.exact_json import dump, with_sorted_names

_ENVELOPE_DEPTH = 8


class Digested(NamedTuple):
    digest: str  # as in a Block
    text: bytes  # JSON, with names sorted except where their order counts
    size: int | None  # None if its bytes say nothing of its tokens


def digested(
    rules: PromptRules, level: str, tag: str, value: Any, is_outline: bool = False
) -> Digested:
    met: set[str] = set()
    seen = _seen(rules, rules.respelled(value) if rules.respelled else value, _ENVELOPE_DEPTH, met)
    has_order = not met.isdisjoint(rules.in_order)
    text = dump(seen)
    sorted_text = dump(seen, sort=True) if has_order else text
    size = len(text)
    if is_outline:
        has_order = has_order or not met.isdisjoint(rules.ordered_stubs)
        sorted_text, size = stubs.without_order(sorted_text), stubs.size_of(text)
    digest = sha256(f"{level} {tag} ".encode() + sorted_text).hexdigest()[:16]
    if has_order:
        digest += sha256(text).hexdigest()[:8]
    # A tool with no schema is built in, and its provider writes what the model reads of it.
    if not met.isdisjoint(rules.opaque) or (level == "tools" and tag == ITEM and not has_order):
        return Digested(digest, text, None)
    return Digested(digest, text, 0 if level == "model" else size)


def _seen(rules: PromptRules, node: Any, depth: int, met: set[str]) -> Any:
    """Walks the envelope, which is the API's own part of a block. `met` gathers its names."""
    if type(node) is list and depth:
        return [_seen(rules, item, depth - 1, met) for item in node]
    if type(node) is not dict or not depth:
        return with_sorted_names(node)
    if type(kind := node.get("type")) is str and kind in rules.opaque:
        met.add(kind)
    seen = {}
    for name, value in sorted(node.items()):
        if value is None or name in rules.markers:
            continue
        met.add(name)
        if name in rules.in_order:
            seen[name] = value
        elif name not in rules.envelope:
            seen[name] = with_sorted_names(value)
        elif type(value) is str and name in rules.text_members:
            seen[name] = with_sorted_names(rules.as_parts(node, value))
        else:
            seen[name] = _seen(rules, value, depth - 1, met)
    return seen
