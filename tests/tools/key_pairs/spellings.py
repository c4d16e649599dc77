"""Pairs that are one request, or that a key may take for one."""

import copy
import json

from tools.key_pairs.apis import CALL, PIXEL, QUESTION, SCHEMA
from tools.key_pairs.pair import Pair, place_of, text_of

# The model sees what is under these names in the order sent.
SEEN_AS_SENT = {"parameters", "input_schema", "parametersJsonSchema", "schema", "args", "response"}
SEEN_AS_SENT |= {"responseJsonSchema"}


def spelling_pairs(api):
    yield Pair("asked again", "again", api.request(), api.request(), "same")
    yield Pair("asked in a new process", "new-process", api.request(), api.request(), "same")
    settings = api.settings(temperature=0.5, top_p=0.9, stop=list("abcd")) or api.request()
    tools = api.with_tools(*((name, "A table.", SCHEMA) for name in "abcdef"))
    full = settings | tools | api.exchange()
    yield Pair("agent asked again", "again", full, full, "same")
    yield Pair("agent asked in a new process", "new-process", full, full, "same")
    for source in (_member_orders, _numbers, _escapes, _free):
        yield from source(api)


def _member_orders(api):
    requests = [
        api.settings(temperature=0.5, top_p=0.9),
        api.request(("user", [api.text(QUESTION), api.image(PIXEL)])),
        api.with_tools(("tide", "Tides.", SCHEMA)),
        api.with_output_schema(SCHEMA),
        api.exchange(),
        api.settings(logit_bias={"1734": 2, "1735": 3}) or {},
    ]
    pairs = {}
    for request in requests:
        for place, value in _objects(request, ()):
            name = " ".join(str(step) for step in place) or "the root"
            other = _replaced(request, place, dict(reversed(value.items())))
            pair = Pair(
                f"members of {name} reversed", "member-order", request, other, "same", place
            )
            pairs.setdefault(name, pair)
    return pairs.values()


def _objects(value, place):
    """Each object of several members whose order the model does not see."""
    is_tool_input = len(place) > 1 and place[-1] == "input"
    if is_tool_input or set(place) & SEEN_AS_SENT or not isinstance(value, dict | list):
        return
    if isinstance(value, dict) and len(value) > 1:
        yield place, value
    for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _objects(inner, (*place, step))


def _replaced(request, place, value):
    if not place:
        return value
    request = holder = copy.deepcopy(request)
    for step in place[:-1]:
        holder = holder[step]
    holder[place[-1]] = value
    return request


def _numbers(api):
    request = api.settings(temperature=0.125)
    place = place_of(request, api.settings(temperature=1))
    for name, spellings in {
        "one as a fraction": ("1", "1.0"),
        "zero as a fraction": ("0", "0.0"),
        "trailing zero": ("0.5", "0.50"),
        "exponent": ("0.5", "5e-1"),
    }.items():
        a, b = (text_of(request).replace("0.125", spelling) for spelling in spellings)
        yield Pair(name, "number-spelling", a, b, "same", place)


def _escapes(api):
    place = place_of(api.request(), api.request(("user", "")))
    for name, (letter, escape) in {
        "accent": ("\u00e9", r"\u00e9"),
        "emoji": ("\U0001f30a", r"\ud83c\udf0a"),
        "angle bracket": ("<", r"\u003c"),
        "slash": ("/", r"\/"),
    }.items():
        text = text_of(api.request(("user", f"Say {letter}")))
        yield Pair(f"escaped {name}", "escape", text, text.replace(letter, escape), "same", place)
    yield Pair(
        "spaces between tokens", "layout", api.request(), json.dumps(api.request()), "same", ()
    )


def _free(api):
    if api.name != "anthropic":  # whose types allow no null here
        a, b = api.settings(temperature=None), api.settings()
        yield Pair("null temperature", "null", a, b, "free")
    else:
        yield Pair("null container", "null", api.request(container=None), api.request(), "free")
    if api.name != "gemini":
        yield Pair(
            "default spelled out", "default", api.request(stream=False), api.request(), "free"
        )
        a, b = api.request(), api.request(("user", [api.text(QUESTION)]))
        yield Pair("text as one part", "default", a, b, "free")

    def called_with(given):
        return api.exchange(calls=[(*CALL[:2], given)])

    def schema(properties):
        return {"type": "object", "properties": properties}

    members = {"port": {"type": "string"}, "day": {"type": "string"}}
    for name, request in {
        "a tool's schema": lambda x: api.with_tools(("tide", "Tides.", schema(x))),
        "the output schema": lambda x: api.with_output_schema(schema(x)),
        "a tool's input": lambda x: called_with(dict.fromkeys(x, "a")),
    }.items():
        a, b = request(members), request(dict(reversed(members.items())))
        yield Pair(f"order in {name}", "seen-order", a, b, "free")
    large = (2**53, 2**53 + 1)
    a, b = (api.request(seed=n) if api.name == "chat" else called_with({"x": n}) for n in large)
    yield Pair("integers past 2 to the 53", "large-integer", a, b, "free")
