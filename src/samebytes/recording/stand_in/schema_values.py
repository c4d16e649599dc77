"""A small value that fits a JSON Schema, and is the same every time.

For each part of the schema this proposes plain values, and jsonschema says which of them fit.
Given {"type": "integer", "minimum": 5, "not": {"const": 5}}, it proposes 1, 5 and then 6.

An object gets its required members, an array one item, and a union its first branch that is not
null. A `$ref` is not entered again from inside itself. If all that takes too many steps, a second
try leaves arrays empty and takes null wherever it may.
"""

import math
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from jsonschema import Draft201909Validator, Draft202012Validator, ValidationError, validators
from referencing import Registry
from referencing.jsonschema import DRAFT202012

from samebytes.providers.common.replies import PLAIN_TEXT
from samebytes.recording.stand_in.described_keywords import described_keywords
from samebytes.recording.stand_in.patterns import MAX_LENGTH, in_python, strings_like
from samebytes.values.pointers import resolve

Schema = dict[str, Any]

_MAX_STEPS = 20_000
_VARIATIONS = 20  # of a string or a number, for `uniqueItems` and `not`
# A tool may try to reach what it is given, so these name no real host.
_FORMATS = {
    "date-time": "2000-01-01T00:00:00Z",
    "date": "2000-01-01",
    "time": "00:00:00Z",
    "duration": "P1D",
    "email": "user@example.com",
    "idn-email": "user@example.com",
    "hostname": "example.invalid",
    "idn-hostname": "example.invalid",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "ipvanyaddress": "192.0.2.1",
    "uri": "https://example.invalid/1",
    "url": "https://example.invalid/1",
    "iri": "https://example.invalid/1",
    "uuid": "00000000-0000-4000-8000-000000000001",
    "uuid4": "00000000-0000-4000-8000-000000000001",
    "json-pointer": "/1",
    "relative-json-pointer": "1",
    "base64": "b2s1",
    "byte": "b2s1",
}
# Where there is no `type`, one of these shows which was meant.
_IMPLIED_TYPES = {
    "properties": "object",
    "required": "object",
    "items": "array",
    "prefixItems": "array",
    "minimum": "number",
    "maximum": "number",
}
_ALL_TYPES = ["string", "integer", "object", "array", "boolean", "null"]


class NoValue(Exception):
    """Its message ends a sentence about the schema, and quotes none of it."""


def value_for(schema: Any) -> Any:
    for is_minimal in (False, True):
        try:
            return next(_Search(schema, is_minimal).values(schema, ()))
        except StopIteration:
            raise NoValue("no value was found that fits it") from None
        except (OverflowError, RecursionError):
            continue
        except Exception:  # a schema can be malformed in any way, and jsonschema trusts it
            raise NoValue("it is malformed, or has a $ref or pattern that cannot be read") from None
    raise NoValue("it is too large")


class _Search:
    def __init__(self, root: Any, is_minimal: bool) -> None:
        self._is_minimal = is_minimal
        self._steps_left = _MAX_STEPS
        # The registries are empty, so that no `$ref` is fetched.
        self._resolver = Registry().resolver_with_root(DRAFT202012.create_resource(root))
        keywords = {"$ref": self._check_ref, "items": _check_items, "pattern": _check_pattern}
        extend: Any = validators.extend
        self._validator = extend(Draft202012Validator, keywords)(True, registry=Registry())

    def values(self, schema: Any, refs: tuple[str, ...]) -> Iterator[Any]:
        """`refs` are those that we are inside."""
        for plain, inside in self._alternatives(schema, refs):
            if described := described_keywords(plain):  # only preferred, since it may be prose
                both = {"allOf": [schema, described]}
                yield from self._fitting(self._proposals(described | plain, inside), both)
            yield from self._fitting(self._proposals(plain, inside), schema)

    def _fitting(self, proposals: Iterator[Any], schema: Any) -> Iterator[Any]:
        for value in proposals:
            self._step()
            if next(self._validator.descend(value, _without_draft(schema)), None) is None:
                yield value

    def _step(self, steps: int = 1) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise OverflowError

    def _check_ref(self, validator: Any, ref: str, value: Any, _schema: Schema) -> Any:
        self._step()
        return validator.descend(value, _without_draft(self._resolver.lookup(ref).contents))

    def _alternatives(
        self, schema: Any, refs: tuple[str, ...]
    ) -> Iterator[tuple[Schema, tuple[str, ...]]]:
        """The schema with no `$ref`, `allOf` or union at its top: one for each choice of branch."""
        self._step()
        rest = dict(schema) if isinstance(schema, dict) else {}
        if ref := rest.pop("$ref", None):
            if ref not in refs:
                target = self._resolver.lookup(ref).contents
                yield from self._alternatives(_merged(rest, target), (*refs, ref))
        elif parts := rest.pop("allOf", None):
            yield from self._alternatives(_merged(rest | {"allOf": parts[1:]}, parts[0]), refs)
        elif branches := rest.pop("anyOf", None) or rest.pop("oneOf", None):
            for branch in sorted(branches, key=self._comes_last):
                yield from self._alternatives(_merged(rest, branch), refs)
        elif schema is not False:
            yield rest, refs

    def _comes_last(self, branch_or_type: Any) -> bool:
        kind = branch_or_type.get("type") if isinstance(branch_or_type, dict) else branch_or_type
        return bool(kind == "null") != self._is_minimal

    def _proposals(self, schema: Schema, refs: tuple[str, ...]) -> Iterator[Any]:
        if "const" in schema or "enum" in schema:
            yield from [schema["const"]] if "const" in schema else schema["enum"]
            return
        # The author's own values are the likeliest to pass checks that the schema does not show.
        examples = schema["examples"] if isinstance(schema.get("examples"), list) else []
        yield from filter(None, (*examples, schema.get("default")))
        implied = [kind for keyword, kind in _IMPLIED_TYPES.items() if keyword in schema]
        declared = schema.get("type") or []
        types = [declared] if isinstance(declared, str) else sorted(declared, key=self._comes_last)
        for kind in types or implied[:1] + _ALL_TYPES:
            match kind:
                case "object":
                    yield from self._objects(schema, refs)
                case "array":
                    yield from self._arrays(schema, refs)
                case "string":
                    yield from _strings(schema)
                case "integer" | "number":
                    yield from _numbers(schema)
                case "boolean":
                    yield from (False, True)
                case "null":
                    yield None

    def _objects(self, schema: Schema, refs: tuple[str, ...]) -> Iterator[dict[str, Any]]:
        properties, required = schema.get("properties", {}), schema.get("required", [])

        def values_of(name: str) -> Iterator[Any]:
            by_pattern = schema.get("patternProperties", {}).items()
            matching = (each for key, each in by_pattern if re.search(in_python(key), name))
            other = next(matching, schema.get("additionalProperties", {}))
            return self.values(properties.get(name, other), refs)

        # A constant is often the tag of a union, which pydantic needs even where it is optional.
        tags = [name for name, each in properties.items() if resolve(each, "/const") is not None]
        members: dict[str, Any] = {}
        for name in dict.fromkeys((*required, *tags)):
            for value in islice(values_of(name), 1):
                members[name] = value
            if name in required and name not in members:
                return
        yield members
        for name in members:
            yield from (members | {name: value} for value in islice(values_of(name), 1, 4))
        names = _merged({"type": "string"}, schema.get("propertyNames", {}))
        made_up = islice(self.values(names, refs), schema.get("minProperties", 0))
        for name in chain(properties, made_up):
            if name not in members:
                for value in islice(values_of(name), 1):
                    members = members | {name: value}
                    yield members

    def _arrays(self, schema: Schema, refs: tuple[str, ...]) -> Iterator[list[Any]]:
        leading, others = schema.get("prefixItems", []), schema.get("items", {})
        if isinstance(others, list):  # as tuples were written before draft 2020-12
            leading, others = others, schema.get("additionalItems", {})
        if "contains" in schema:
            others = _merged({"allOf": [others]}, schema["contains"])
        least = max(schema.get("minItems", 0), schema.get("minContains", 0))
        if self._is_minimal and not least:
            yield []
        self._step(least)
        head = [value for each in leading for value in islice(self.values(each, refs), 1)]
        if head:
            yield head
        missing = max(least - len(head), 1)
        distinct: list[Any] = []
        for value in islice(self.values(others, refs), missing + _VARIATIONS):
            if not schema.get("uniqueItems"):
                self._step(missing * len(repr(value)) // 10)
                yield head + [value] * missing
            elif value not in head + distinct:
                distinct.append(value)
                if len(distinct) >= missing:
                    yield head + distinct[-missing:]
        yield []


def _strings(schema: Schema) -> Iterator[str]:
    least, most = schema.get("minLength", 0), schema.get("maxLength")
    if least > MAX_LENGTH:
        raise OverflowError
    if sample := _FORMATS.get(schema.get("format", "")):
        start, one, end = sample.rpartition("1")
        yield sample
        yield from (f"{start}{digit}{end}" for digit in "23456789" if one)
    else:
        for text in (PLAIN_TEXT, *(f"{number}{PLAIN_TEXT}" for number in range(_VARIATIONS))):
            yield text.ljust(least, "x")[:most]
    if "pattern" in schema:
        for text in strings_like(schema["pattern"], least):
            yield text
            yield text.ljust(least, text[-1:] or "x")


def _numbers(schema: Schema) -> Iterator[float]:
    """Those near 1 and near each bound, whole ones first."""
    names = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
    bounds = [schema[name] for name in names if name in schema]
    step = schema.get("multipleOf", 1)
    for start in (1, *bounds):
        multiple = math.ceil(start / step)
        for offset in (*range(_VARIATIONS), -1, -2):
            number = (multiple + offset) * step
            yield int(number) if number == int(number) else number
    if bounds:
        yield from bounds
        yield (bounds[0] + bounds[-1]) / 2
    yield 1.5  # for a number that must not be an integer


def _merged(outer: Schema, inner: Any) -> Any:
    """Near enough to "both" to propose values from. Each is checked against the real schema."""
    if not isinstance(inner, dict):
        return inner and outer
    merged = outer | inner
    for name in ("required", "allOf"):
        merged[name] = [*outer.get(name, ()), *inner.get(name, ())]
    ours, theirs = outer.get("properties", {}), inner.get("properties", {})
    both = {name: {"allOf": [ours[name], theirs[name]]} for name in ours if name in theirs}
    merged["properties"] = ours | theirs | both
    return {name: value for name, value in merged.items() if name in outer or name in inner}


def _without_draft(schema: Any) -> Any:
    """`$schema` would make jsonschema change to a validator without our keywords."""
    return schema | {"$schema": ""} if isinstance(schema, dict) and "$schema" in schema else schema


def _check_items(validator: Any, items: Any, value: Any, schema: Schema) -> Any:
    draft: Any = Draft201909Validator if isinstance(items, list) else Draft202012Validator
    return draft.VALIDATORS["items"](validator, items, value, schema)


def _check_pattern(_validator: Any, pattern: str, value: Any, _schema: Schema) -> Any:
    if isinstance(value, str) and not re.search(in_python(pattern), value):
        yield ValidationError("no match")
