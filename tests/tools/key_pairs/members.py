"""A pair for each member in an SDK's request type.

The walk gives each leaf two values, inside the smallest request that can hold it. A type that
stands in several places is walked in full at the first, and gets one pair at each of the others.
"""

import itertools
import re
from typing import NamedTuple

from tools.key_pairs import samples
from tools.key_pairs.pair import Pair, place_of
from tools.key_pairs.sdk_types import Array, Choice, Map, Object, Words, request_type

# LAW-1's exceptions: at the root, and at any depth.
FREE_AT_ROOT = {
    *("user", "safety_identifier", "metadata", "labels", "store", "storage_routing"),
    *("stream", "stream_options", "background", "background_options", "diagnostics"),
    *("service_tier", "serviceTier", "speed", "inference_geo"),
    *("prompt_cache_key", "prompt_cache_retention", "prompt_cache_options", "cacheControl"),
}
FREE_ANYWHERE = {
    "cache_control",
    "prompt_cache_breakpoint",
    "eager_input_streaming",
    "partMetadata",
}
# Anthropic's types allow every block under both roles, and its API does not.
OF_THE_ASSISTANT = re.compile(r".*thinking|.*tool_use|.+_tool_result")
# A word that may stand for one of the others, so that a key may rightly equate the two.
DEFAULT_WORDS = {"auto", "AUTO", "default"}
USUAL_WORDS = {"image/png", "completed"}


class Variation(NamedTuple):
    labels: tuple
    a: object
    b: object


def member_pairs(api):
    walk = _Walk(api)
    # Tools come first, so that they are walked in full under `tools` and not inside a turn.
    for member in sorted(walk.root.members, key=lambda member: member.name != "tools"):
        if member.name == "model":
            continue
        for labels, a, b in walk.member(walk.root, member, ()):
            a, b = (_request(api, side) for side in (a, b))
            place = place_of(a, b)
            free = [i for i, step in enumerate(place) if _is_free(place[: i + 1])]
            name = " ".join(re.sub("(?<=[a-z])(?=[A-Z])", " ", label) for label in labels)
            if place[-1] == "languageAuto":
                yield Pair(name, "default", a, b, "free")
            elif free and place[-1] != "prewarm":  # which asks for no answer at all
                yield Pair(name, "value", a, b, "free", place[: free[0] + 1])
            else:
                yield Pair(name, "value", a, b)


def _request(api, members):
    request = api.request() | members
    if api.turns in members and isinstance(members[api.turns], list):
        request[api.turns] = api.around(members[api.turns][0])
    if "systemInstruction" in members:
        request["systemInstruction"] = {"parts": members["systemInstruction"]["parts"]}
    return request


def _is_free(place):
    return place[-1] in FREE_ANYWHERE or (len(place) == 1 and place[0] in FREE_AT_ROOT)


def _is_tag(member):
    return member.name == "type" and isinstance(member.node, Words)


def _constant(node, name):
    """The word that a type always has under this name."""
    words = next((member.node for member in node.members if member.name == name), None)
    return words.words[0] if isinstance(words, Words) and len(words.words) == 1 else None


class _Walk:
    def __init__(self, api):
        self.api = api
        self.root = request_type(api.name)
        self.companions = samples.companions(api.name)
        self.seen = set()
        self.in_full = True

    def variations(self, node, path):
        """`path` has the names of the members that lead here."""
        if isinstance(node, Object):
            return self.object(node, path)
        if isinstance(node, Choice):
            return self.choice(node, path)
        if isinstance(node, Array):
            return [Variation(v.labels, [v.a], [v.b]) for v in self.variations(node.item, path)]
        if isinstance(node, Map):
            return self.map(node, path)
        values = self.values(node, path)
        steps = [(a, b) for a, b in itertools.pairwise(values) if a != b]
        is_setting = len(path) <= 2 and path[0] not in (self.api.turns, "tools")
        if is_setting and len(steps) > 1:  # each of its words against the next
            return [Variation((str(b),), a, b) for a, b in steps]
        return [Variation((), *step) for step in steps[:1]]

    def object(self, node, path):
        if path == ("systemInstruction",):  # which takes text alone
            a, b = ({"parts": [{"text": text}]} for text in samples.STRINGS["text"])
            return [Variation((), a, b)]
        if self.in_full and node not in self.seen:
            self.seen.add(node)
            return [each for member in node.members for each in self.member(node, member, path)]
        was_in_full, self.in_full = self.in_full, False
        by_weight = sorted(
            node.members, key=lambda m: (m.name not in samples.STRINGS, not m.required)
        )
        first = next(filter(None, (self.member(node, m, path) for m in by_weight)), [])
        self.in_full = was_in_full
        return first[:1]

    def member(self, holder, member, path):
        name, path = member.name, (*path, member.name)
        if name == "role" or {name, "/".join(path[-2:])} & self.api.links:
            return []  # these cannot change alone: mistakes.py has their pairs
        if "tools" in path and not member.required and self.in_full:
            if member in self.seen:  # many kinds of tool share their options
                return []
            self.seen.add(member)
        names = {each.name for each in holder.members}
        base = {} if holder is self.root else self.smallest(holder, path[:-1])
        needed = [(n, v) for n, v in self.companions.get(name, {}).items() if n in names]
        base = base | {n: v for n, v in needed[:1] if n not in base}
        whole = samples.WHOLE.get((self.api.name, *path))
        found = [Variation((), *whole)] if whole else self.variations(member.node, path)
        if not found and not member.required and name != "type":  # it can only be there or not
            return [Variation((name,), base, base | {name: self.smallest(member.node, path)})]
        if name in FREE_ANYWHERE:
            base = base | {"file": {"file_id": "file_id_one"}} if "file" in base else base
            marker = self.smallest(member.node, path)
            return [Variation((name,), base, base | {name: True if marker is False else marker})]
        return [Variation((name, *v.labels), base | {name: v.a}, base | {name: v.b}) for v in found]

    def choice(self, node, path):
        found, labels, earlier = [], set(), {}
        for number, option in enumerate(node.options):
            label = self.label(option)
            label = (*label, str(number)) if label in labels else label
            labels.add(label)
            if self.api.name == "anthropic" and path == ("messages",):
                option = self.only_its_own_blocks(option)
            found += [v._replace(labels=label + v.labels) for v in self.variations(option, path)]
            if isinstance(option, Object) and (kind := _constant(option, "type")):
                value = self.smallest(option, path)
                rest = repr(value | {"type": None})
                is_whole_turn, is_empty_part = path == (self.api.turns,), kind.startswith("input_")
                if rest in earlier and not is_whole_turn and not is_empty_part:
                    found.append(Variation((*label, "type"), earlier[rest], value))
                earlier[rest] = value
        return found

    def label(self, option):
        if not isinstance(option, Object):
            return ()
        word = _constant(option, "type") or _constant(option, "role")
        return (word,) if word else ()

    def only_its_own_blocks(self, turn):
        role = _constant(turn, "role")

        def allowed(block):
            kind = _constant(block, "type")
            return kind == "text" or (role == "assistant") == bool(OF_THE_ASSISTANT.fullmatch(kind))

        if role == "system":
            return turn
        [content] = [member for member in turn.members if member.name == "content"]
        text, blocks = content.node.options
        blocks = Array(Choice(tuple(filter(allowed, blocks.item.options))))
        content = content._replace(node=Choice((text, blocks)))
        return Object(tuple(content if m.name == "content" else m for m in turn.members))

    def map(self, node, path):
        first, second = ("1734", "1735") if path[-1] == "logit_bias" else ("port", "dock")
        value = self.smallest(node.value, path)
        return [
            Variation(("name",), {first: value}, {second: value}),
            *(
                Variation(v.labels, {first: v.a}, {first: v.b})
                for v in self.variations(node.value, path)
            ),
        ]

    def smallest(self, node, path):
        if whole := samples.WHOLE.get((self.api.name, *path)):
            return whole[0]
        if isinstance(node, Object):
            needed = [m for m in node.members if m.required or _is_tag(m)]
            needed.sort(key=lambda member: member.name not in ("role", "type"))
            return {m.name: self.smallest(m.node, (*path, m.name)) for m in needed}
        if isinstance(node, Choice):
            return self.smallest(node.options[0], path)
        if isinstance(node, Array):
            return [self.smallest(node.item, path)]
        if isinstance(node, Map):
            return {}
        return self.values(node, path)[0]

    def values(self, node, path):
        name = path[-1]
        if isinstance(node, Words):
            words = [word for word in node.words if word not in DEFAULT_WORDS]
            words = words if len(words) > 1 else list(node.words)
            words.sort(key=lambda word: word not in USUAL_WORDS)
            aliases = name == "type" and any(a in b for a, b in itertools.permutations(words, 2))
            return words[:1] if aliases else words
        if node is object:
            is_schema = name in samples.SCHEMA_NAMES or name.lower().endswith("schema")
            is_result = "functionResponse" in path or "toolResponse" in path
            return samples.SCHEMAS if is_schema and not is_result else samples.ANY_JSON
        if node is str:
            known = samples.STRINGS.get("/".join(path[-2:])) or samples.STRINGS.get(name)
            return known or (f"{name}_one", f"{name}_two")
        return {
            bool: (False, True),
            int: samples.INTEGERS.get(name, (2, 3)),
            float: samples.FLOATS.get(name, (0.25, 0.75)),
        }[node]
