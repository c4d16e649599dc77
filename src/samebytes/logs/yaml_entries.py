"""The entries of a YAML file's list, one by one.

It is built from the parser's events, so no tag can make an object, and the bounds hold before
memory is spent. A scalar is text, a number, a boolean or null, or bytes if it is tagged as binary.
"""

import re
from collections.abc import Collection, Iterator
from itertools import count
from typing import Any

import yaml

from samebytes.logs.exchanges import from_base64
from samebytes.logs.opening import Log
from samebytes.reference.parse import MAX_DEPTH, MAX_TEXT_BYTES
from samebytes.values.exact_json import DECODER

# Each is a few seconds' work.
MAX_NODES = 2_000_000
MAX_ENTRIES = 50_000
# What aliases stand for, over the bytes read so far.
MAX_ALIASED = 16
_NODE_WEIGHT = 16
_BINARY_TAGS = ("tag:yaml.org,2002:binary", "!binary")  # the second is Ruby's
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# As in YAML 1.1, where 1e5 is text, though only in the spellings that emitters use.
_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+(e[+-][0-9]+)?)?")


class BadYaml(Exception):
    def __init__(self, what: str, line: int = 0) -> None:
        self.what, self.line = what, line


def entries_of(log: Log, lists: Collection[str]) -> Iterator[tuple[int, Any]]:
    """Each element of the top-level `lists`, with its line."""
    builder = _Builder(log)
    try:
        yield from builder.entries(lists)
    except BadYaml as bad:
        raise BadYaml(bad.what, builder.line) from None
    except yaml.YAMLError as error:  # whose own words may quote the text
        mark = getattr(error, "problem_mark", None)
        raise BadYaml("text that is not YAML", mark.line + 1 if mark else builder.line) from None


class _Builder:
    def __init__(self, log: Log) -> None:
        self.line = 1
        self._log = log
        self._events: Iterator[Any] = yaml.parse(self, _LOADER)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._bytes = self._weight = self._aliased = 0
        self._bytes_left, self._nodes_left = MAX_TEXT_BYTES, MAX_NODES

    def read(self, size: int = -1) -> bytes:
        """For the parser."""
        chunk = self._log.read(size)
        self._bytes += len(chunk)
        self._bytes_left -= len(chunk)
        if self._bytes_left < 0:
            raise BadYaml(f"more than the {MAX_TEXT_BYTES // 2**20} MiB that an entry may hold")
        return chunk

    def entries(self, lists: Collection[str]) -> Iterator[tuple[int, Any]]:
        numbers = count(1)
        for event in self._events:
            if not isinstance(event, yaml.MappingStartEvent):
                self._value(event, 0)
                continue
            for name, start in self._members(1):
                if name not in lists or not isinstance(start, yaml.SequenceStartEvent):
                    self._value(start, 1)
                    continue
                for first in self._until_end():
                    if next(numbers) > MAX_ENTRIES:
                        raise BadYaml(f"more than the {MAX_ENTRIES:,} entries that YAML may hold")
                    yield first.start_mark.line + 1, self._value(first, 2)
                    self._bytes_left = MAX_TEXT_BYTES

    def _until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _members(self, depth: int) -> Iterator[tuple[str, Any]]:
        """Each name, with the event that starts its value."""
        names = set()
        for event in self._until_end():
            name = self._value(event, depth)
            if isinstance(name, bytes):
                name = name.decode("latin-1")
            elif isinstance(event, yaml.ScalarEvent):
                name = event.value  # a name is text, even if it looks like a number
            if not isinstance(name, str) or name in names or name == "<<":
                raise BadYaml("a mapping that merges another, or repeats or nests a key")
            names.add(name)
            yield name, next(self._events)

    def _value(self, event: Any, depth: int) -> Any:
        self.line = event.start_mark.line + 1
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise BadYaml(f"more than the {MAX_NODES:,} values that a YAML file may hold")
        if depth > MAX_DEPTH:
            raise BadYaml(f"nesting past {MAX_DEPTH} containers")
        if isinstance(event, yaml.AliasEvent):
            return self._aliased_value(event.anchor)
        before = self._weight
        self._weight += _NODE_WEIGHT
        value: Any = None
        if isinstance(event, yaml.ScalarEvent):
            self._weight += len(event.value)
            value = _scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._until_end()]
        elif isinstance(event, yaml.MappingStartEvent):
            value = {name: self._value(item, depth + 1) for name, item in self._members(depth + 1)}
        if anchor := getattr(event, "anchor", None):
            self._anchors[anchor] = value, self._weight - before
        return value

    def _aliased_value(self, anchor: Any) -> Any:
        if anchor not in self._anchors:
            raise BadYaml("an alias of nothing, or of what holds it")
        value, weight = self._anchors[anchor]
        self._weight += weight
        self._aliased += weight
        if self._aliased > MAX_ALIASED * self._bytes:
            raise BadYaml(f"aliases that stand for over {MAX_ALIASED} times the file's size")
        return value


def _scalar(event: Any) -> Any:
    if event.tag in _BINARY_TAGS:
        if (data := from_base64(event.value)) is None:
            raise BadYaml("a binary value that is not base64")
        return data
    is_plain = not event.style and not event.tag
    if is_plain and event.value in ("", "~"):
        return None
    is_literal = is_plain and _LITERAL.fullmatch(event.value)
    return DECODER.decode(event.value) if is_literal else event.value
