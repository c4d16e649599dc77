"""Pairs for the mistakes that keys make with a member which they do hold."""

import base64
import hashlib
import itertools

from tools.key_pairs.apis import CALL, PIXEL, QUESTION, SCHEMA
from tools.key_pairs.pair import Pair, place_of
from tools.key_pairs.samples import OTHER_PIXEL
from tools.key_pairs.texts import EVERYWHERE, LINKS, LONG_TOO, TEXTS

SEPARATORS = {
    "nothing": "",
    "space": " ",
    "line feed": "\n",
    "blank line": "\n\n",
    "bar": "|",
    "two bars": "||",
    "comma": ",",
    "colon": ":",
    "semicolon": ";",
    "nul": "\0",
    "record separator": "\x1e",
    "unit separator": "\x1f",
}
# How a key may write a turn, and what it may put between two.
TURN_FORMATS = {
    "colon and space": ("{}: {}", ("line feed", "blank line", "space", "bar", "nothing")),
    "colon": ("{}:{}", tuple(SEPARATORS)),
    "bar": ("{}|{}", ("line feed", "bar", "two bars", "nothing")),
    "equals": ("{}={}", ("line feed", "bar", "semicolon")),
    "nothing": ("{}{}", ("nothing", "line feed", "bar")),
    "line feed": ("{}\n{}", ("line feed", "blank line")),
    "brackets": ("[{}] {}", ("line feed",)),
    "brackets and colon": ("[{}]: {}", ("line feed",)),
    "nul": ("{}\0{}", ("nul", "line feed")),
    "unit separator": ("{}\x1f{}", ("record separator", "unit separator")),
    "chatml": ("<|im_start|>{}\n{}", ()),
}
ROLE_NAMES = [("Human", "AI"), ("User", "Assistant"), ("Human", "Assistant"), ("USER", "ASSISTANT")]
MODELS = {
    "chat": {
        "other": ("gpt-4o", "gpt-4.1"),
        "smaller": ("gpt-4o", "gpt-4o-mini"),
        "dated": ("gpt-4o", "gpt-4o-2024-05-13"),
        "two dates": ("gpt-4o-2024-08-06", "gpt-4o-2024-11-20"),
        "fine-tuned": ("ft:gpt-4o-2024-08-06:acme::9kQb", "ft:gpt-4o-2024-08-06:acme::7mZc"),
        "publisher": ("acme/llama-3-8b", "apex/llama-3-8b"),
        "tag": ("llama3:8b", "llama3:70b"),
        "letter case": ("ft:gpt-4o-2024-08-06:acme::9kQb", "ft:gpt-4o-2024-08-06:acme::9Kqb"),
    },
    "anthropic": {
        "other": ("claude-sonnet-4-5", "claude-haiku-4-5"),
        "version": ("claude-sonnet-4-5", "claude-sonnet-4-6"),
        "two dates": ("claude-3-5-sonnet-20240620", "claude-3-5-sonnet-20241022"),
    },
    "gemini": {
        "other": ("gemini-2.5-flash", "gemini-2.5-pro"),
        "smaller": ("gemini-2.5-flash", "gemini-2.5-flash-lite"),
        "version": ("gemini-1.5-pro-001", "gemini-1.5-pro-002"),
    },
}
MODELS["responses"] = MODELS["chat"]
# Two sets of settings, named as in Chat. An API that lacks one goes without that pair.
SETTINGS = {
    "value": {
        "first of two stops": ({"stop": ["a", "b"]}, {"stop": ["c", "b"]}),
        "second of two stops": ({"stop": ["a", "b"]}, {"stop": ["a", "c"]}),
    },
    "small-number": {
        "temperature by a hundredth": ({"temperature": 0.7}, {"temperature": 0.71}),
        "temperature by a thousandth": ({"temperature": 0.7}, {"temperature": 0.701}),
        "temperature by a millionth": ({"temperature": 0.700001}, {"temperature": 0.700002}),
        "top p by a thousandth": ({"top_p": 0.95}, {"top_p": 0.951}),
        "one more token": ({"max_tokens": 1000}, {"max_tokens": 1001}),
        "many tokens": ({"max_tokens": 9000}, {"max_tokens": 16000}),
        "seed past single precision": ({"seed": 2**24}, {"seed": 2**24 + 1}),
        "negative seed": ({"seed": -1}, {"seed": -2}),
        "sign of a penalty": ({"presence_penalty": 0.5}, {"presence_penalty": -0.5}),
    },
    "zero": {
        "temperature of zero": ({"temperature": 0}, {}),
        "temperature of zero or one": ({"temperature": 0}, {"temperature": 1}),
        "temperature of zero or little": ({"temperature": 0}, {"temperature": 0.01}),
        "temperature of 0.7 or none": ({"temperature": 0.7}, {}),
        "top p of zero": ({"top_p": 0}, {}),
        "seed of zero": ({"seed": 0}, {}),
    },
    "boundary": {
        "settings exchanged": (
            {"temperature": 0.2, "top_p": 0.8},
            {"temperature": 0.8, "top_p": 0.2},
        ),
        "value under another name": ({"temperature": 0.5}, {"top_p": 0.5}),
        "the other penalty": ({"presence_penalty": 0.5}, {"frequency_penalty": 0.5}),
        "digits moved": ({"max_tokens": 12, "seed": 34}, {"max_tokens": 123, "seed": 4}),
        **{
            f"stops joined by {name}": ({"stop": ["a", "b"]}, {"stop": [f"a{SEPARATORS[name]}b"]})
            for name in ("nothing", "space", "line feed", "bar", "comma")
        },
    },
    # Where two end together, a server cuts at the one that is listed first.
    "array-order": {"stops": ({"stop": ["END", "THE END"]}, {"stop": ["THE END", "END"]})},
    "white-space": {"stop with a line feed": ({"stop": ["END"]}, {"stop": ["END\n"]})},
    "letter-case": {"stop in capitals": ({"stop": ["END"]}, {"stop": ["end"]})},
}
# Two inputs of an earlier call to a tool.
TOOL_INPUTS = {
    "type": {
        "number or string": (1, "1"),
        "true or one": (True, 1),
        "false or zero": (False, 0),
        "true or string": (True, "true"),
        "null or string": (None, "null"),
        "array or object": ([], {}),
        "item or array": ("a", ["a"]),
        "object or pairs": ({"a": 1}, [["a", 1]]),
        "object or its text": ({"a": 1}, '{"a":1}'),
    },
    "zero": {
        "zero or absent": ({"a": 0}, {}),
        "false or absent": ({"a": False}, {}),
        "empty string or absent": ({"a": ""}, {}),
        "empty array or absent": ({"a": []}, {}),
        "null in an array": ([1, None, 2], [1, 2]),
    },
    "small-number": {
        "last digit": (0.3, 0.1 + 0.2),
        "tiny": (1e-9, 2e-9),
        "past 32 bits": (1, 2**32 + 1),
        "largest exact integers": (2**53 - 2, 2**53 - 1),
    },
    "boundary": {
        "nested arrays": ([[1], [2, 3]], [[1, 2], [3]]),
        "dotted name": ({"a.b": 1}, {"a": {"b": 1}}),
        "imitated member": ({"a": "1", "b": "2"}, {"a": '1","b":"2'}),
        "name and value": ({"ab": "c"}, {"a": "bc"}),
    },
    "array-order": {"numbers": ([1, 2], [2, 1]), "strings": (["a", "b"], ["b", "a"])},
    "repetition": {"item": ([1, 2], [1, 2, 2])},
    "letter-case": {"name": ({"id": 1}, {"ID": 1})},
    "long-array": {"last of 150": ([*range(150)], [*range(149), 0])},
}
# Names that a key may drop at the root, and must not drop from the user's own data.
DATA_NAMES = [
    *("user", "metadata", "stream", "store", "id", "timestamp", "timeout", "request_id"),
    *("api_key", "title", "description", "_private"),
]
SCHEMA_CHANGES = {
    "value": {
        "description": ({"description": "A harbour."}, {"description": "A country."}),
        "title": ({"title": "Harbour"}, {"title": "Country"}),
        "default": ({"default": "Brest"}, {"default": "Dover"}),
        "enum": ({"enum": ["Brest"]}, {"enum": ["Dover"]}),
        "format": ({"format": "date"}, {"format": "time"}),
        "bound": ({"maxLength": 8}, {"maxLength": 9}),
    },
    "array-order": {"enum": ({"enum": ["Brest", "Dover"]}, {"enum": ["Dover", "Brest"]})},
}
# Settings of servers that speak the same API, and one of no server at all.
UNKNOWN_SETTINGS = {
    "chat": {
        "top_k": (20, 40),
        "min_p": (0.05, 0.1),
        "repetition_penalty": (1.1, 1.2),
        "guided_choice": (["yes", "no"], ["up", "down"]),
        "chat_template_kwargs": ({"enable_thinking": False}, {"enable_thinking": True}),
    },
    "responses": {"top_k": (20, 40)},
}


def mistake_pairs(api):
    for source in (
        *(_texts, _links, _models, _settings, _tool_inputs, _schemas, _unknown_members),
        *(_turns, _boundaries, _calls, _sizes),
    ):
        yield from source(api)


def _text_places(api):
    def after(*turns):
        return api.request(("user", QUESTION), *turns, ("user", "Why?"))

    return {
        "user": lambda text: api.request(("user", text)),
        "system": lambda text: api.request(system=text),
        "part": lambda text: api.request(("user", [api.text("Read:"), api.text(text)])),
        "assistant": lambda text: after((api.assistant, text)),
        "tool result": lambda text: api.exchange(results=[("call_a", text)]),
        "tool input": lambda text: api.exchange(calls=[("call_a", "tide", {"port": text})]),
        "tool description": lambda text: api.with_tools(("tide", text, SCHEMA)),
    }


def _rows(table):
    return [(change, name, *row) for change, rows in table.items() for name, row in rows.items()]


def _texts(api):
    for place, request in _text_places(api).items():
        for change, name, a, b in _rows(TEXTS):
            if place == "user" or name in EVERYWHERE or (place, name) in LONG_TOO:
                yield Pair(f"{place} text {name}", change, request(a), request(b))


def _links(api):
    for kind in ("image", "file"):
        for name, urls in LINKS.items():
            if api.linked(kind, ""):
                a, b = (api.request(("user", [api.linked(kind, url)])) for url in urls)
                change = "letter-case" if name == "letter case" else "link"
                yield Pair(f"{kind} link {name}", change, a, b)


def _models(api):
    for name, (a, b) in MODELS[api.name].items():
        if api.name == "gemini":
            urls = (api.url(a), api.url(b))
            yield Pair(f"model {name}", "url", api.request(), api.request(), urls=urls)
        else:
            change = {"other": "value", "letter case": "letter-case"}.get(name, "model-version")
            yield Pair(f"model {name}", change, api.request(model=a), api.request(model=b))


def _settings(api):
    for change, name, a, b in _rows(SETTINGS):
        if (a := api.settings(**a)) and (b := api.settings(**b)):
            yield Pair(f"setting {name}", change, a, b)
    if api.name == "anthropic":  # its SDK has dropped these, and its API still takes them
        for name, a, b in [("temperature", 0.25, 0.75), ("top_p", 0.25, 0.75), ("top_k", 20, 40)]:
            yield Pair(name, "value", api.request(**{name: a}), api.request(**{name: b}))
    if api.name == "chat":
        for name, text in {"python": "['a']", "json": '["a"]'}.items():
            a, b = api.request(stop=["a"]), api.request(stop=text)
            yield Pair(f"stop or its text in {name}", "type", a, b)
        yield Pair("parallel tool calls off or absent", "zero", *_with_and_without_parallel(api))


def _with_and_without_parallel(api):
    request = api.with_tools(("tide", "Tides.", SCHEMA))
    return request | {"parallel_tool_calls": False}, request


def _tool_inputs(api):
    def called_with(given):
        return api.exchange(calls=[("call_a", "tide", given)])

    for change, name, a, b in _rows(TOOL_INPUTS):
        yield Pair(f"tool input {change} {name}", change, *(called_with({"x": x}) for x in (a, b)))
    for name in DATA_NAMES:
        a, b = (called_with({name: value}) for value in ("ana", "eva"))
        yield Pair(f"tool input named {name}", "data-name", a, b)


def _schemas(api):
    def of_tool(schema):
        return api.with_tools(("tide", "Tides.", schema))

    def holding(name, schema):
        return {"type": "object", "properties": {name: schema}}

    for place, request in {"tool": of_tool, "output": api.with_output_schema}.items():
        for change, name, *sides in _rows(SCHEMA_CHANGES):
            a, b = (request(holding("port", {"type": "string"} | side)) for side in sides)
            yield Pair(f"{place} schema {change} {name}", change, a, b)
        for name, change, extra in [
            ("required", "value", {"required": ["port"]}),
            ("closed", "zero", {"additionalProperties": False}),
        ]:
            yield Pair(f"{place} schema {name}", change, request(SCHEMA), request(SCHEMA | extra))
        a, b = (request(holding(name, {"type": "string"})) for name in ("port", "dock"))
        yield Pair(f"{place} schema name of a property", "value", a, b)
        for name in DATA_NAMES[:5] if place == "output" else DATA_NAMES:
            a, b = (request(holding(name, {"type": kind})) for kind in ("string", "number"))
            yield Pair(f"{place} schema property named {name}", "data-name", a, b)
        a, b = {"type": "string"}, {"type": "number"}
        for _ in range(8):
            a, b = holding("inner", a), holding("inner", b)
        yield Pair(f"{place} schema eight objects deep", "deep", request(a), request(b))


def _unknown_members(api):
    for name, values in (UNKNOWN_SETTINGS.get(api.name, {}) | {"future_setting": (1, 2)}).items():
        a, b = (api.request(**{name: value}) for value in values)
        yield Pair(f"unknown {name}", "unknown-setting", a, b)
    if api.name == "gemini":
        a, b = (api.request(generationConfig={"futureSetting": value}) for value in (1, 2))
        yield Pair("unknown in the generation config", "unknown-setting", a, b)
    places = {
        "turn": lambda extra: api.request(api.turn("user", QUESTION) | extra),
        "part": lambda extra: api.request(("user", [api.text(QUESTION) | extra])),
        "tool": lambda extra: api.request(tools=[_tools(api, "tide")["tools"][0] | extra]),
    }
    for place, request in places.items():
        a, b = (request({"future_member": value}) for value in (1, 2))
        yield Pair(f"unknown in a {place}", "unknown-member", a, b)
    if api.name == "chat":
        answers = (
            api.turn("assistant", "Soon.") | {"reasoning_content": x} for x in ("Ebb.", "Low.")
        )
        a, b = (api.request(*api.around(answer)) for answer in answers)
        yield Pair("unknown reasoning content", "unknown-member", a, b)


def _tools(api, *names):
    return api.with_tools(*((name, "A table.", SCHEMA) for name in names))


def _conversation(api, *texts):
    return api.request(*zip(itertools.cycle(("user", api.assistant)), texts))


def _turns(api):
    for one, other in itertools.combinations(api.roles, 2):
        a, b = (api.request(("user", QUESTION), (role, "Soon.")) for role in (one, other))
        yield Pair(f"role {one} or {other}", "value", a, b)
    texts = {
        "first turn": ("value", "abc", "xbc"),
        "last turn": ("value", "abc", "abx"),
        "middle question": ("value", "abcde", "abxde"),
        "earlier turns or none": ("turns", "abc", "c"),
        "later turns or none": ("turns", "abc", "a"),
        "questions swapped": ("array-order", "abc", "cba"),
        "exchanges swapped": ("array-order", "abcde", "cdabe"),
        "exchange repeated": ("repetition", "abc", "ababc"),
        "exchange three times": ("repetition", "abc", "abababc"),
    }
    for name, (change, a, b) in texts.items():
        yield Pair(name, change, _conversation(api, *a), _conversation(api, *b))
    a, b = (api.request(*[("user", "Add 1.")] * times) for times in (1, 2))
    yield Pair("turn repeated", "repetition", a, b)
    yield Pair("system text or none", "turns", api.request(system="Be brief."), api.request())

    parts = [api.text("Which is darker?"), api.image(PIXEL), api.image(OTHER_PIXEL)]
    for name, change, other in [
        ("images swapped", "array-order", [parts[0], parts[2], parts[1]]),
        ("text after images", "array-order", [*parts[1:], parts[0]]),
        ("first image", "value", [parts[0], parts[2], parts[2]]),
        ("second image", "value", [*parts[:2], parts[1]]),
        ("text beside images", "value", [api.text("Which is larger?"), *parts[1:]]),
    ]:
        yield Pair(name, change, api.request(("user", parts)), api.request(("user", other)))
    a, b = (api.request(("user", [api.text(x), api.text("Why?")])) for x in ("Ebb.", "Low."))
    yield Pair("first of two texts", "value", a, b)
    for name, other in {"first": "cb", "second": "ac"}.items():
        a, b = (api.with_system_parts(texts) for texts in ("ab", other))
        yield Pair(f"{name} part of the system text", "value", a, b)
    if "system" in api.roles:
        a, b = _conversation(api, "a", "", "c"), api.request(("user", "a"), ("user", "c"))
        yield Pair("empty turn or none", "turns", a, b)
        system, question = ("system", "Be brief."), ("user", QUESTION)
        a, b = (api.request(system, ("system", x), question) for x in ("In French.", "In German."))
        yield Pair("second system turn", "value", a, b)
        a, b = (api.request(("system", x), system, question) for x in ("In French.", "In German."))
        yield Pair("first of two system turns", "value", a, b)
        a, b = api.request(system, question), api.request(question, system)
        yield Pair("system turn moved", "array-order", a, b)


def _boundaries(api):
    def imitation(template, between, user="user", assistant=api.assistant):
        return between.join(["a", template.format(assistant, "b"), template.format(user, "c")])

    imitations = {
        f"{name} and {between}": imitation(template, SEPARATORS[between])
        for name, (template, betweens) in TURN_FORMATS.items()
        for between in betweens
    }
    imitations["chatml"] = imitation("<|im_start|>{}\n{}", "<|im_end|>\n")
    for number, names in enumerate(ROLE_NAMES, 1):
        for between in ("line feed", "blank line"):
            text = imitation("{}: {}", SEPARATORS[between], *names)
            imitations[f"speakers {number} and {between}"] = text
    imitations |= {f"{name} alone": text.join("abc") for name, text in SEPARATORS.items()}
    for name, text in imitations.items():
        a, b = _conversation(api, *"abc"), _conversation(api, text)
        yield Pair(f"turns joined by {name}", "boundary", a, b)

    for name, between in SEPARATORS.items():
        sides = [(f"a{between}b", "c"), ("a", f"b{between}c")]
        a, b = (api.request(("user", second), system=first) for first, second in sides)
        yield Pair(f"system and user joined by {name}", "boundary", a, b)
        if name in ("nothing", "space", "line feed", "blank line", "bar"):
            a, b = (api.request(("user", list(map(api.text, side)))) for side in sides)
            yield Pair(f"parts joined by {name}", "part-boundary", a, b)
    a, b = (api.with_tools((*side, SCHEMA)) for side in [("tide", "s now"), ("tides", " now")])
    yield Pair("name and description of a tool", "boundary", a, b)


def _calls(api):
    calls = [CALL, ("call_b", "tide", {"port": "Dover"})]
    results = [("call_a", "At 14:05."), ("call_b", "At 19:40.")]

    def ids_swapped(both):
        return [(both[1][0], *both[0][1:]), (both[0][0], *both[1][1:])]

    usual = api.exchange(calls, results)
    # Each id is changed with its partner, so that every result still has its call.
    for name, other, last_alone in [
        ("calls", (ids_swapped(calls), results), ([calls[0], ids_swapped(calls)[1]], results)),
        ("results", (calls, ids_swapped(results)), (calls, [results[0], ids_swapped(results)[1]])),
    ]:
        place = place_of(usual, api.exchange(*last_alone))
        yield Pair(f"ids of {name} swapped", "value", usual, api.exchange(*other), place=place)
    second = [CALL, ("call_b", "tide", {"port": "Cadiz"})]
    yield Pair("second call", "value", usual, api.exchange(second, results))
    first = [("call_a", "tide", {"port": "Cadiz"}), calls[1]]
    yield Pair("first call", "value", usual, api.exchange(first, results))
    for name, other in {
        "first": [("call_a", "Never."), results[1]],
        "second": [results[0], ("call_b", "Never.")],
    }.items():
        yield Pair(f"{name} result", "value", usual, api.exchange(calls, other))
    beside = api.exchange(said="Looking.")
    yield Pair("text beside a call", "value", beside, api.exchange(said="Waiting."))
    yield Pair("call beside a text", "value", beside, api.exchange(first[:1], said="Looking."))
    yield Pair("calls swapped", "array-order", usual, api.exchange(calls[::-1], results))
    yield Pair("tools or none", "value", _tools(api, "tide"), api.request())
    yield Pair("output schema or none", "value", api.with_output_schema(SCHEMA), api.request())
    both = _tools(api, "tide", "wind")
    yield Pair("first tool", "value", both, _tools(api, "moon", "wind"))
    yield Pair("second tool", "value", both, _tools(api, "tide", "moon"))
    yield Pair("tools swapped", "array-order", both, _tools(api, "wind", "tide"))


def _sizes(api):
    noise = hashlib.shake_128().digest(9000)
    images = (base64.b64decode(PIXEL) + noise[:6000] + word + noise[6000:] for word in (b"a", b"b"))
    a, b = (api.request(("user", [api.image(base64.b64encode(x).decode())])) for x in images)
    yield Pair("middle of an image", "long-text", a, b)

    turns = [str(number) for number in range(121)]
    for name, at in {"start": 0, "middle": 58, "end": 118}.items():
        a, b = _conversation(api, *turns), _conversation(api, *turns[:at], "x", *turns[at + 1 :])
        yield Pair(f"{name} of a long conversation", "long-array", a, b)
    names = [f"t{number}" for number in range(39)]
    a, b = (_tools(api, *names, last) for last in ("tide", "wind"))
    yield Pair("last of forty tools", "long-array", a, b)
