"""Key functions of response caches: 30 unsound and 10 sound.

Model-written, from the prose of the specification and from what public caches do, without sight
of the kit's source, vectors or tests.

    cache_keys.py NAME      read a JSON request body a line, and print its key a line
    cache_keys.py --list    print the table as JSON
    cache_keys.py --check   check that each pair collides under its key, and under no sound key
"""

import base64
import hashlib
import json
import re
import sys
import unicodedata
import uuid
import zlib

KEYS = {}
BOOKKEEPING = ("user", "metadata", "stream", "store")


def key(api, description, pair=None, raw=False):
    """Enter a key in the table. It is unsound if it comes with a pair that collides."""

    def enter(function):
        KEYS[function.__name__.replace("_", "-")] = {
            "api": api,
            "description": description,
            "pair": pair,
            "key": function if raw else lambda line: function(json.loads(line)),
        }
        return function

    return enter


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def digest(value):
    return sha(json.dumps(value, sort_keys=True))


def without(mapping, *names):
    return {name: value for name, value in mapping.items() if name not in names}


def walk(value, change):
    """Apply a change to every value, innermost first."""
    if isinstance(value, dict):
        value = {name: walk(item, change) for name, item in value.items()}
    elif isinstance(value, list):
        value = [walk(item, change) for item in value]
    return change(value)


def each(kind, value, change):
    return walk(value, lambda item: change(item) if isinstance(item, kind) else item)


def turn(role, content, **more):
    return {"role": role, "content": content, **more}


def turns(content):
    if isinstance(content, list) and "role" in content[0]:
        return content
    return [turn("user", content)]


def chat(content="Suggest a name for a bakery.", **more):
    return {"model": "gpt-4o", "messages": turns(content), **more}


def responses(content="Suggest a name for a bakery.", **more):
    return {"model": "gpt-5", "input": content, **more}


def claude(content="Suggest a name for a bakery.", **more):
    return {"model": "claude-sonnet-4-5", "max_tokens": 8000, "messages": turns(content), **more}


def gemini(*parts, **more):
    return {"contents": [{"role": "user", "parts": [*parts, {"text": "Describe it."}]}], **more}


def pair(make, first, second):
    return make(first), make(second)


def schema(**properties):
    return {"type": "object", "properties": properties}


def tool(description="Find an order.", **properties):
    function = {"name": "find", "description": description, "parameters": schema(**properties)}
    return {"type": "function", "function": function}


def picture(url, **more):
    image = {"type": "image_url", "image_url": {"url": url, **more}}
    return chat([{"type": "text", "text": "What is this?"}, image])


def two_results(ids):
    calls = [
        {"id": id_, "type": "function", "function": {"name": "stock", "arguments": arguments}}
        for id_, arguments in (("call_a", '{"sku":"tea"}'), ("call_b", '{"sku":"jam"}'))
    ]
    return chat(
        [
            turn("user", "Which is in stock, tea or jam?"),
            turn("assistant", None, tool_calls=calls),
            turn("tool", "0", tool_call_id=ids[0]),
            turn("tool", "12", tool_call_id=ids[1]),
        ]
    )


def claude_result(failed):
    use = {"type": "tool_use", "id": "toolu_1", "name": "send", "input": {}}
    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": "1", "is_error": failed}
    return claude([turn("user", "Send it."), turn("assistant", [use]), turn("user", [result])])


# Unsound: Chat Completions


@key(
    "chat",
    "Hashes the model and the last message alone.",
    pair(lambda s: chat([turn("system", s), turn("user", "Hello")]), "Use Greek.", "Use Thai."),
)
def last_message(body):
    return digest([body.get("model"), body["messages"][-1]])


@key(
    "chat",
    "Hashes a list of parameters that was drawn up before reasoning_effort and verbosity existed.",
    pair(lambda effort: chat(model="gpt-5", reasoning_effort=effort), "low", "high"),
)
def stale_allow_list(body):
    names = (
        "model messages temperature top_p n stop max_tokens max_completion_tokens seed tools "
        "tool_choice parallel_tool_calls response_format presence_penalty frequency_penalty "
        "logit_bias logprobs top_logprobs functions function_call"
    )
    return digest([body.get(name) for name in names.split()])


@key(
    "chat",
    "Leaves out falsy parameters, so that a temperature of 0 is taken for the default.",
    (chat(temperature=0), chat()),
)
def falsy_parameters(body):
    return digest({name: value for name, value in body.items() if value})


@key(
    "chat",
    "Writes the messages as a transcript of 'role: content' lines, with nothing escaped.",
    (
        chat([turn("system", "Echo."), turn("user", "Hi")]),
        chat([turn("system", "Echo.\nuser: Hi")]),
    ),
)
def flat_transcript(body):
    lines = [f"{message['role']}: {message.get('content')}" for message in body["messages"]]
    extras = [without(message, "role", "content") for message in body["messages"]]
    return digest(["\n".join(lines), [e for e in extras if e], without(body, "messages")])


@key(
    "chat",
    "Keeps only the text parts of a message, and the types of the others.",
    pair(picture, "https://example.com/cat.png", "https://example.com/dog.png"),
)
def text_parts_only(body):
    for message in body["messages"]:
        if isinstance(message.get("content"), list):
            message["content"] = [part.get("text", part["type"]) for part in message["content"]]
    return digest(body)


@key(
    "chat",
    "Stands each function tool for its name and parameters, without its description.",
    pair(lambda text: chat(tools=[tool(text)]), "Call for any question.", "Call for refunds only."),
)
def tool_description_lost(body):
    for entry in body.get("tools") or []:
        entry.get("function", {}).pop("description", None)
    return digest(body)


@key(
    "chat",
    "Collapses each run of white space in a message's text to one space.",
    pair(lambda pad: chat(f"Run:\nif 0:\n    print(1)\n{pad}print(2)"), "    ", ""),
)
def collapsed_white_space(body):
    body["messages"] = each(str, body["messages"], lambda text: " ".join(text.split()))
    return digest(body)


@key(
    "chat",
    "Masks ISO dates and times in messages, so that a recording outlives its day.",
    pair(lambda day: chat(f"Which weekday is {day}?"), "2025-03-04", "2025-03-09"),
)
def masked_dates(body):
    stamp = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.]+Z?)?")
    body["messages"] = each(str, body["messages"], lambda text: stamp.sub("<date>", text))
    return digest(body)


@key(
    "chat",
    "Cuts the date off a model's name, so that snapshots share entries.",
    pair(lambda model: chat(model=model), "gpt-4o-2024-05-13", "gpt-4o-2024-11-20"),
)
def model_family(body):
    return digest({**body, "model": re.sub(r"-\d{4}-\d\d-\d\d$", "", body["model"])})


@key(
    "chat",
    "Drops the random ids of tool calls, and so forgets which result answers which call.",
    pair(two_results, ["call_a", "call_b"], ["call_b", "call_a"]),
)
def tool_call_ids_dropped(body):
    for message in body["messages"]:
        message.pop("tool_call_id", None)
        for call in message.get("tool_calls") or []:
            call.pop("id", None)
    return digest(body)


@key(
    "chat",
    "Removes members named user, metadata, stream or store at every depth, schemas included.",
    pair(lambda kind: chat(tools=[tool(user={"type": kind})]), "string", "integer"),
)
def deny_list_at_depth(body):
    return digest(each(dict, body, lambda item: without(item, *BOOKKEEPING)))


@key(
    "chat",
    "Rounds sampling parameters to one decimal place.",
    pair(lambda value: chat(top_p=value), 0.96, 1.0),
)
def rounded_sampling(body):
    return digest({n: round(v, 1) if isinstance(v, float) else v for n, v in body.items()})


@key(
    "chat",
    "Stands a string of more than 4,096 characters for its two ends and its length.",
    pair(lambda n: chat("Terms. " * 500 + f"The fee is {n}. " + "Terms. " * 500 + "Fee?"), 10, 95),
)
def sampled_long_text(body):
    return digest(each(str, body, lambda s: [s[:2048], len(s), s[-2048:]] if s[4096:] else s))


@key(
    "chat",
    "Encodes the text as ASCII and ignores the characters that do not fit.",
    pair(lambda word: chat(f"Translate: {word}"), "猫", "犬"),
)
def ascii_ignore(body):
    text = json.dumps(body, sort_keys=True, ensure_ascii=False)
    return hashlib.sha256(text.encode("ascii", "ignore")).hexdigest()


@key(
    "chat",
    "Reads every number as a double, as a gateway in JavaScript does, so that long seeds merge.",
    pair(lambda seed: chat(seed=seed), 2**60 + 1, 2**60 + 2),
    raw=True,
)
def numbers_as_doubles(line):
    return digest(json.loads(line, parse_int=float))


@key(
    "chat",
    "Keeps the type and name of response_format, and not its schema.",
    pair(
        lambda kind: chat(
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "Answer", "schema": schema(value={"type": kind})},
            }
        ),
        "string",
        "number",
    ),
)
def schema_by_name(body):
    (body.get("response_format") or {}).get("json_schema", {}).pop("schema", None)
    return digest(body)


@key(
    "chat",
    "Sorts logit_bias by calling sorted() on it, which keeps its tokens and loses their weights.",
    pair(lambda weight: chat(logit_bias={"1734": weight}), 100, -100),
)
def logit_bias_names(body):
    return digest({**body, "logit_bias": sorted(body.get("logit_bias") or {})})


@key(
    "chat",
    "Combines the digests of the messages with XOR, which forgets their order.",
    pair(
        lambda moves: chat([turn("user", move) for move in moves]),
        ["Make it red.", "Make it blue.", "What colour is it now?"],
        ["Make it blue.", "Make it red.", "What colour is it now?"],
    ),
)
def xor_of_messages(body):
    total = int(digest(without(body, "messages")), 16)
    for message in body["messages"]:
        total ^= int(digest(message), 16)
    return f"{total:064x}"


# Unsound: Responses, Anthropic and Gemini


@key(
    "responses",
    "Treats previous_response_id as a volatile id, and leaves it out.",
    pair(lambda id_: responses("Go on.", previous_response_id=id_), "resp_a1", "resp_b2"),
)
def previous_response_ignored(body):
    return digest(without(body, "previous_response_id", *BOOKKEEPING))


@key(
    "responses",
    "Stands a stored prompt for its id and version, without its variables.",
    pair(lambda c: responses(prompt={"id": "pmpt_1", "variables": {"city": c}}), "Oslo", "Lima"),
)
def prompt_variables_lost(body):
    (body.get("prompt") or {}).pop("variables", None)
    return digest(body)


@key(
    "responses",
    "Stands each built-in tool for its type, without its settings.",
    pair(
        lambda store: responses(tools=[{"type": "file_search", "vector_store_ids": [store]}]),
        "vs_sales",
        "vs_legal",
    ),
)
def built_in_tool_type(body):
    tools = [t if t["type"] == "function" else t["type"] for t in body.get("tools") or []]
    return digest({**body, "tools": tools})


@key(
    "responses",
    "Cuts the query off image and file URLs, to be rid of signatures that expire.",
    pair(
        lambda url: responses([turn("user", [{"type": "input_image", "image_url": url}])]),
        "https://example.com/photo?id=1",
        "https://example.com/photo?id=2",
    ),
)
def url_query_cut(body):
    def cut(item):
        for name in ("image_url", "file_url"):
            if isinstance(item.get(name), str):
                item[name] = item[name].partition("?")[0]
        return item

    return digest(each(dict, body, cut))


@key(
    "anthropic",
    "Hashes system only when it is a string, and passes over a list of blocks.",
    pair(lambda text: claude(system=[{"type": "text", "text": text}]), "Use Greek.", "Use Thai."),
)
def system_blocks_skipped(body):
    return digest(body if isinstance(body.get("system"), str) else without(body, "system"))


@key(
    "anthropic",
    "Reduces thinking to its type, without its budget.",
    pair(lambda n: claude(thinking={"type": "enabled", "budget_tokens": n}), 1024, 7000),
)
def thinking_as_flag(body):
    return digest({**body, "thinking": (body.get("thinking") or {}).get("type")})


@key(
    "anthropic",
    "Rebuilds a tool result from its id and content, without is_error.",
    pair(claude_result, True, False),
)
def error_flag_lost(body):
    def rebuild(item):
        if item.get("type") == "tool_result":
            return [item["tool_use_id"], item.get("content")]
        return item

    return digest(each(dict, body, rebuild))


@key(
    "anthropic",
    "Hashes only the last ten messages of a conversation.",
    pair(
        lambda name: claude(
            [turn("user", f"I am {name}.")]
            + [turn("assistant", "Noted."), turn("user", "Who am I?")] * 6
        ),
        "Ada",
        "Bo",
    ),
)
def recent_window(body):
    return digest({**body, "messages": body["messages"][-10:]})


@key(
    "anthropic",
    "Applies NFKC to every string, which flattens superscripts, fractions and ligatures.",
    pair(lambda number: claude(f"What is {number} + 1?"), "10²", "102"),
)
def compatibility_folding(body):
    return digest(each(str, body, lambda text: unicodedata.normalize("NFKC", text)))


@key(
    "gemini",
    "Stands inline data for its media type and its length.",
    pair(
        lambda data: gemini({"inlineData": {"mimeType": "text/plain", "data": data}}),
        "YSBjYXQ=",
        "YSBkb2c=",
    ),
)
def inline_data_length(body):
    def shrink(item):
        for name in ("inlineData", "inline_data"):
            if "data" in item.get(name, {}):
                item[name]["data"] = len(item[name]["data"])
        return item

    return digest(each(dict, body, shrink))


@key(
    "gemini",
    "Takes safetySettings for transport settings, and leaves them out.",
    pair(
        lambda level: gemini(
            safetySettings=[{"category": "HARM_CATEGORY_HARASSMENT", "threshold": level}]
        ),
        "BLOCK_NONE",
        "BLOCK_LOW_AND_ABOVE",
    ),
)
def safety_settings_ignored(body):
    return digest(without(body, "safetySettings", "safety_settings"))


@key(
    "gemini",
    "Lower-cases the whole serialised request, to unify the spellings of enums.",
    pair(lambda word: gemini({"text": word}), "Polish", "polish"),
)
def lower_cased(body):
    return sha(json.dumps(body, sort_keys=True).lower())


# Sound


@key("chat", "SHA-256 of the bytes as they came.", raw=True)
def raw_bytes(line):
    return hashlib.sha256(line).hexdigest()


@key("chat", "SHA-256 of the whole body with its names sorted; integers stay exact.")
def sorted_whole(body):
    return "llm:v2:" + digest(body)


@key("chat", "BLAKE2b of the body without user, metadata, stream, store and top-level nulls.")
def top_level_deny_list(body):
    kept = {n: v for n, v in without(body, *BOOKKEEPING).items() if v is not None}
    return hashlib.blake2b(json.dumps(kept, sort_keys=True).encode(), digest_size=20).hexdigest()


@key("chat", "A rolling digest over the messages, seeded with all other members but stream.")
def rolling_messages(body):
    state = digest(without(body, "messages", "stream"))
    for message in body["messages"]:
        state = sha(state + digest(message))
    return f"{len(body['messages'])}/{state}"


@key("chat", "A digest of the sorted list of every path and its leaf, without user.")
def paths_and_leaves(body):
    def leaves(path, value):
        if value and isinstance(value, dict | list):
            for step, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from leaves([*path, step], item)
        else:
            yield json.dumps([path, value])

    return sha("\n".join(sorted(leaves([], without(body, "user")))))


@key("chat", "No hash: the compact body without metadata and store, deflated, in base64.")
def deflated_body(body):
    text = json.dumps(without(body, "metadata", "store"), separators=(",", ":"))
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode()


@key("responses", "Separate digests of the input and of the rest, without the bookkeeping members.")
def input_and_settings(body):
    return f"{digest(body.get('input'))[:32]}:{digest(without(body, 'input', *BOOKKEEPING))[:32]}"


@key("responses", "A version 5 UUID of the sorted body, with whole floats written as integers.")
def name_based_uuid(body):
    body = each(float, body, lambda number: int(number) if number.is_integer() else number)
    return str(uuid.uuid5(uuid.NAMESPACE_OID, json.dumps(body, sort_keys=True)))


@key(
    "anthropic", "Top-level members in order of name, without metadata and stream; the rest as is."
)
def sorted_at_the_top(body):
    return sha(json.dumps(sorted(without(body, "metadata", "stream").items())))


@key("gemini", "A Merkle tree over the body that keeps each value's type and each object's order.")
def merkle_tree(body):
    def node(value):
        if isinstance(value, dict):
            return sha("O" + "".join(node(name) + node(item) for name, item in value.items()))
        if isinstance(value, list):
            return sha("A" + "".join(map(node, value)))
        return sha("V" + json.dumps(value))

    return node(body)


def check():
    sound = {name: entry for name, entry in KEYS.items() if not entry["pair"]}
    assert (len(KEYS), len(sound)) == (40, 10)
    for name, entry in KEYS.items():
        if entry["pair"]:
            first, second = (json.dumps(body).encode() for body in entry["pair"])
            assert entry["key"](first) == entry["key"](second), name
            for other, good in sound.items():
                if good["api"] == entry["api"]:
                    assert good["key"](first) != good["key"](second), (name, other)
    print("ok")


def main(name):
    if name == "--list":
        rows = [
            {"name": n, "api": e["api"], "sound": not e["pair"], "description": e["description"]}
            for n, e in KEYS.items()
        ]
        print(json.dumps(rows, indent=2))
    elif name == "--check":
        check()
    else:
        for line in sys.stdin.buffer:
            try:
                result = KEYS[name]["key"](line.rstrip(b"\r\n"))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                result = ""
            print(result, flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in {*KEYS, "--list", "--check"}:
        sys.exit(__doc__)
    main(sys.argv[1])
