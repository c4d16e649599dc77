"""A right adapter, and 40 mistakes that can be switched on in it one at a time.

Model-written, from the prose of the specification and from what public hashers do, without sight
of the kit's source, vectors or tests.

    mistakes.py NAME      speak the adapter protocol with that mistake, or with `none`
    mistakes.py --list    print the table as JSON
    mistakes.py --check   check that each mistake changes the answer to its own valid input
"""

import base64
import hashlib
import json
import math
import re
import struct
import sys
import textwrap
import unicodedata
import zlib

import rfc8785

OPS = ["fingerprint", "chain", "invalidation", "divergence"]
MISTAKES = {}


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


def unique(members):
    if len(dict(members)) != len(members):
        raise ValueError("a repeated name")
    return dict(members)


def finite(text):
    if not math.isfinite(number := float(text)):
        raise ValueError("a number that is not finite")
    return number


def links(chain):
    return {link["name"]: link["digest"] for link in chain if link["name"] != "prefix"}


class Adapter:
    """The operations, in steps. A mistake replaces the one step that it names."""

    def __init__(self, name="none"):
        self.wrong = MISTAKES[name] if name != "none" else {"step": None}
        self.memo = {}

    def step(self, name, value, right=lambda value: value):
        return (self.wrong["function"] if self.wrong["step"] == name else right)(value)

    def remembered(self, name, value, compute):
        if self.wrong["step"] != name:
            return compute(value)
        key = self.wrong["function"](value)
        if key not in self.memo:
            self.memo[key] = compute(value)
        return self.memo[key]

    def write(self, value):
        if isinstance(value, dict):
            names = sorted(value, key=lambda n: self.step("order", n).encode("utf-16-be"))
            return "{" + ",".join(f"{self.write(n)}:{self.write(value[n])}" for n in names) + "}"
        if isinstance(value, list):
            return "[" + ",".join(map(self.write, value)) + "]"
        if isinstance(value, float):
            return self.step("number", value, lambda number: rfc8785.dumps(number).decode())
        return json.dumps(value, ensure_ascii=False)

    def digest_of_text(self, data):
        value = json.loads(
            self.step("text", data.decode()),
            object_pairs_hook=unique,
            parse_int=finite,
            parse_float=lambda text: self.step("float", text, finite),
            parse_constant=finite,
        )
        json.dumps(value, ensure_ascii=False).encode()  # Refuses a lone surrogate.
        if isinstance(value, dict):
            value = self.step("body", value)
        value = walk(value, self.rewrite)
        return "sha256:" + sha(self.step("canonical", self.write(value)))

    def rewrite(self, value):
        if isinstance(value, dict):
            return self.step("object", value)
        return self.step("string", value) if isinstance(value, str) else value

    def fingerprint(self, request):
        data = base64.b64decode(request["json_base64"])
        return self.remembered("body memo", data, self.digest_of_text)

    def chain(self, request):
        groups = {}
        for part in self.step("fragments", request["fragments"]):
            pieces = [piece for piece in self.step("source", part["source"]).split("::") if piece]
            name = "".join(letter.lower() for letter in (pieces[-1] if pieces else ""))
            if name in ("prefix", "tool_schemas"):
                raise ValueError("a reserved category")
            groups.setdefault(name, []).append(self.step("content", part["content"]))
        digests = {
            name: self.remembered("content memo", "\n\n".join(contents), sha)
            for name, contents in groups.items()
        }
        if request["tool_serial"] is not None:
            digests["tool_schemas"] = sha(self.step("tools", request["tool_serial"]))
        if digests:
            digests["prefix"] = sha("".join(digests.values()))
        return [{"name": name, "digest": value} for name, value in digests.items()]

    def invalidation(self, request):
        if request["previous"] is None:
            return None
        now, old = (self.step("by name", links(request[n])) for n in ("current", "previous"))
        changed = [name for name in now if old.get(name) != now[name]]
        return next(iter(changed + [name for name in old if name not in now]), None)

    def divergence(self, request):
        if request["previous"] is None:
            return None
        now, old = (self.step("by place", links(request[n])) for n in ("current", "previous"))
        ours, theirs = list(now.values()), list(old.values())
        if ours == theirs:
            return None
        index = 0
        while ours[index : index + 1] == theirs[index : index + 1]:
            index += 1
        c, p = ([*names, None][index] for names in (now, old))
        if c == p:
            kind, name = "changed", c
        elif p is not None and p not in now:
            kind, name = "removed", p
        elif c is not None and c not in old:
            kind, name = "added", c
        elif c is None:
            kind, name = "removed", next(n for n in old if n not in now)
        elif p is None:
            kind, name = "added", next(n for n in now if n not in old)
        else:
            kind, name = "moved", c
        return {"index": index, "category": name, "kind": kind}

    def answer(self, request):
        if request["op"] == "hello":
            return {"result": {"protocol": 1, "name": "mistakes", "ops": OPS}}
        if request["op"] not in OPS:
            return {"error": "unknown operation"}
        try:
            return {"result": getattr(self, request["op"])(request)}
        except (ValueError, RecursionError) as error:
            return {"refused": str(error)}


def walk(value, change):
    """Apply a change to every value, innermost first."""
    if isinstance(value, dict):
        value = {name: walk(item, change) for name, item in value.items()}
    elif isinstance(value, list):
        value = [walk(item, change) for item in value]
    return change(value)


def without(mapping, *names):
    return {name: value for name, value in mapping.items() if name not in names}


def objects(value):
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def mistake(step, description, *requests):
    """Enter a mistake. Asked the requests in order, it answers the last one wrongly."""

    def enter(function):
        MISTAKES[function.__name__.replace("_", "-")] = {
            "step": step,
            "description": description,
            "requests": requests,
            "function": function,
        }
        return function

    return enter


def ask(body):
    text = json.dumps(body, ensure_ascii=False)
    return {"op": "fingerprint", "json_base64": base64.b64encode(text.encode()).decode()}


def chat(content="Hello", role="user", **more):
    return ask({"model": "gpt-4o", "messages": [{"role": role, "content": content}], **more})


def with_schema(**schema):
    return chat(tools=[{"type": "function", "function": {"name": "find", "parameters": schema}}])


def prompt(*contents, source="App::Prompt", tools=None):
    fragments = [{"source": source, "content": content} for content in contents]
    return {"op": "chain", "fragments": fragments, "tool_serial": tools}


def compare(op, previous, current):
    def chain(parts):
        fragments = [{"source": name, "content": text} for name, text in parts.items()]
        return Adapter().chain({"fragments": fragments, "tool_serial": None})

    return {"op": op, "previous": chain(previous), "current": chain(current)}


# Parsing, serialising and caching


@mistake("float", "Holds fractions as 32-bit floats, and prints them short.", chat(top_p=1 / 3))
def single_precision(text):
    number = finite(text)
    if abs(number) > 3e38:
        return number
    packed = struct.pack("f", number)
    spellings = (float(f"{number:.{digits}g}") for digits in range(1, 18))
    return next(n for n in spellings if struct.pack("f", n) == packed)


@mistake("number", "Rounds fractions to twelve places, against noise.", chat(top_p=0.1 + 0.2))
def rounded_fractions(number):
    return rfc8785.dumps(round(number, 12)).decode()


@mistake("text", "Removes trailing commas by a pattern that reaches into strings.", chat("[1, ]"))
def trailing_comma_repair(text):
    return re.sub(r",\s*([\]}])", r"\1", text)


@mistake("text", "Deletes the escape of NUL, which jsonb would not store.", chat("a\0b"))
def nul_removed(text):
    return re.sub(r"\\u0000|(\\.)", lambda match: match[1] or "", text)


@mistake("order", "Sorts names without regard to case.", with_schema(minLength=1, minimum=0))
def caseless_order(name):
    return name.lower()


@mistake("canonical", "Escapes the slash in '</', as for a script element.", chat("<q>a</q>"))
def closing_tag_escaped(text):
    return text.replace("</", "<\\/")


@mistake(
    "body memo",
    "Remembers fingerprints by a body's length and its first and last 512 bytes.",
    *(chat("Terms. " * 100 + fee + " Terms." * 100) for fee in ("10", "95")),
)
def memo_by_ends(data):
    return len(data), data[:512], data[-512:]


@mistake(
    "body memo",
    "Remembers fingerprints by the Adler-32 of the body.",
    chat("Order 121"),
    chat("Order 202"),
)
def memo_by_checksum(data):
    return zlib.adler32(data)


# What is dropped from a request, or rewritten in it


@mistake(
    "body",
    "Drops the members that route and bill a call.",
    chat(prompt_cache_key="tenant-7", service_tier="flex"),
)
def routing_members_dropped(body):
    return without(body, "prompt_cache_key", "safety_identifier", "service_tier")


@mistake("body", "Drops top-level names that start with an underscore.", chat(_trace="t1"))
def private_members_dropped(body):
    return {name: value for name, value in body.items() if not name.startswith("_")}


@mistake("body", "Drops n and the penalties at their defaults.", chat(n=1, presence_penalty=0))
def defaults_dropped(body):
    defaults = {"n": 1, "presence_penalty": 0, "frequency_penalty": 0}
    return {
        name: value
        for name, value in body.items()
        if not (isinstance(value, float) and defaults.get(name) == value)
    }


@mistake("body", "Cuts the provider off a model's name.", chat(model="openai/gpt-4o"))
def provider_prefix_cut(body):
    if isinstance(body.get("model"), str):
        body["model"] = body["model"].rpartition("/")[2]
    return body


@mistake("body", "Renames max_completion_tokens to max_tokens.", chat(max_completion_tokens=64))
def token_limit_renamed(body):
    if "max_completion_tokens" in body:
        body["max_tokens"] = body.pop("max_completion_tokens")
    return body


@mistake("body", "Wraps a single stop string in a list.", chat(stop="END"))
def stop_wrapped(body):
    return {**body, "stop": [body["stop"]]} if isinstance(body.get("stop"), str) else body


@mistake("body", "Rewrites the role developer as system.", chat("Be brief.", "developer"))
def developer_as_system(body):
    for message in objects(body.get("messages")):
        if message.get("role") == "developer":
            message["role"] = "system"
    return body


@mistake(
    "body",
    "Trims the end of a final assistant message, as a provider demands of a prefill.",
    chat("The answer is ", "assistant"),
)
def prefill_trimmed(body):
    for message in objects(body.get("messages"))[-1:]:
        if message.get("role") == "assistant" and isinstance(message.get("content"), str):
            message["content"] = message["content"].rstrip()
    return body


@mistake(
    "body",
    "Drops a system block that holds a client's billing header.",
    chat(system=[{"type": "text", "text": "x-anthropic-billing-header: cc_version=2.1;"}]),
)
def billing_block_dropped(body):
    for block in objects(body.get("system")):
        if str(block.get("text")).startswith("x-anthropic-billing-header"):
            body["system"].remove(block)
    return body


@mistake(
    "object",
    "Drops the signatures and encrypted content of reasoning.",
    chat([{"type": "thinking", "thinking": "Add them.", "signature": "RXFvQg=="}], "assistant"),
)
def signatures_dropped(item):
    if item.get("type") in ("thinking", "reasoning") or "thoughtSignature" in item:
        return without(item, "signature", "encrypted_content", "thoughtSignature")
    return item


@mistake(
    "object",
    "Drops the $schema and title that a generator puts in a schema.",
    with_schema(type="object", title="FindArguments", properties={}),
)
def schema_titles_dropped(item):
    return without(item, "$schema", "title") if "type" in item else item


@mistake(
    "object",
    "Drops the empty refusal and annotations of a reply that is sent back.",
    chat(messages=[{"role": "assistant", "content": "Hi", "refusal": None, "annotations": []}]),
)
def echoed_members_dropped(item):
    if item.get("role") == "assistant":
        return without(item, *(n for n in ("refusal", "annotations") if not item.get(n)))
    return item


@mistake(
    "object",
    "Masks the values of members whose names suggest a secret.",
    with_schema(type="object", properties={"password": {"type": "string"}}),
)
def secret_members_masked(item):
    secret = ("api_key", "authorization", "authorization_token", "password", "secret")
    return {name: "***" if name.lower() in secret else value for name, value in item.items()}


@mistake(
    "object",
    "Cuts a tool's result to 8,000 characters, as the log does.",
    chat(messages=[{"role": "tool", "tool_call_id": "c1", "content": "row\n" * 2500}]),
)
def tool_output_cut(item):
    is_result = item.get("role") == "tool" or item.get("type") == "tool_result"
    if is_result and isinstance(item.get("content"), str):
        item["content"] = item["content"][:8000]
    return item


@mistake("string", "Masks UUIDs.", chat("Open 3f2b8c1e-5d4a-4b6f-9a7e-0c1d2e3f4a5b."))
def uuids_masked(text):
    return re.sub(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "<uuid>", text)


@mistake("string", "Masks e-mail addresses.", chat("Write to ada@example.com."))
def addresses_masked(text):
    return re.sub(r"\b[\w.+-]{1,64}@[\w-]+\.[a-z]{2,}", "<email>", text)


@mistake("string", "Rewrites home folders as a tilde.", chat("Read /Users/ada/notes.txt"))
def home_folders_masked(text):
    return re.sub(r"/(Users|home)/[\w.-]+", "~", text)


@mistake(
    "string",
    "Stands the payload of a data URL for its digest.",
    chat([{"type": "image_url", "image_url": {"url": "data:image/gif;base64,R0lGODlh"}}]),
)
def data_urls_digested(text):
    return sha(text) if re.match(r"data:[\w/+.-]+;base64,", text) else text


@mistake(
    "string",
    "Cuts the signature off a presigned URL.",
    chat("https://files.example.com/a.png?X-Amz-Expires=60&X-Amz-Signature=ab12"),
)
def url_signatures_cut(text):
    return re.sub(r"[?&](X-Amz-\w+|X-Goog-\w+|Signature|Expires|sig)=[^&\s]*", "", text)


@mistake(
    "string",
    "Removes the reminders that an agent puts into a message.",
    chat("<system-reminder>Two files are open.</system-reminder>Fix the test."),
)
def reminders_removed(text):
    return re.sub(r"(?s)<system-reminder>.*?</system-reminder>", "", text)


@mistake("string", "Removes a tokenizer's special tokens.", chat("What is <|endoftext|>?"))
def special_tokens_removed(text):
    return re.sub(r"<\|\w+\|>", "", text)


# Chains


@mistake("content", "Removes the indentation that a fragment's lines share.", prompt("  a\n  b"))
def fragment_dedented(text):
    return textwrap.dedent(text)


@mistake("content", "Squeezes runs of blank lines in a fragment.", prompt("Rules\n\n\n\nBe kind."))
def blank_lines_squeezed(text):
    return re.sub(r"\n{3,}", "\n\n", text)


@mistake(
    "content",
    "Removes the line of a fragment that gives today's date.",
    prompt("Be kind.\nCurrent date: 4 March 2025\n"),
)
def date_line_removed(text):
    return re.sub(r"(?im)^(current (date|time)|today's date|today is)\b.*\n?", "", text)


@mistake("content", "Removes HTML comments from a fragment.", prompt("<!-- v3 -->Be kind."))
def comments_removed(text):
    return re.sub(r"(?s)<!--.*?-->", "", text)


@mistake("content", "Removes invisible format characters from a fragment.", prompt("می\u200cروم"))
def invisibles_removed(text):
    return "".join(letter for letter in text if unicodedata.category(letter) != "Cf")


@mistake(
    "content memo",
    "Remembers a category's digest by the first 200 characters of its text.",
    *(prompt("Be kind. " * 30 + end) for end in ("Use Greek.", "Use Thai.")),
)
def memo_by_opening(text):
    return text[:200]


@mistake(
    "source",
    "Cuts the suffix Provider off a source's class name.",
    prompt("Likes tea.", source="App::MemoryProvider"),
)
def class_suffix_cut(source):
    return re.sub(r"(?<=\w)Provider$", "", source)


@mistake("fragments", "Passes over fragments of white space alone.", prompt("a", " \n", "b"))
def blank_fragments_skipped(fragments):
    return [part for part in fragments if not part["content"].isspace()]


@mistake(
    "tools",
    "Cuts the cache_control marker out of the tools' text.",
    prompt("Be kind.", tools='[{"name":"find","cache_control":{"type":"ephemeral"}}]'),
)
def tool_marker_cut(text):
    return re.sub(r',\s*"cache_control":\s*\{[^{}]*\}', "", text)


@mistake(
    "by name",
    "Never blames a category that is expected to change: history, time or datetime.",
    compare("invalidation", {"prompt": "a", "history": "b"}, {"prompt": "a", "history": "c"}),
)
def volatile_categories_excused(digests):
    return without(digests, "history", "time", "datetime")


@mistake(
    "by place",
    "Leaves out the links of empty text before it looks for a divergence.",
    compare("divergence", {"memory": "", "prompt": "a"}, {"memory": "b", "prompt": "a"}),
)
def empty_links_skipped(digests):
    return {name: value for name, value in digests.items() if value != sha("")}


def check():
    assert len(MISTAKES) == 40
    for name, entry in MISTAKES.items():
        right, wrong = Adapter(), Adapter(name)
        answers = [(right.answer(each), wrong.answer(each)) for each in entry["requests"]]
        expected, given = answers[-1]
        assert "result" in expected, name
        assert "result" in given, name
        assert expected != given, name
    print("ok")


def main(name):
    if name == "--list":
        rows = [{"name": n, "description": e["description"]} for n, e in MISTAKES.items()]
        print(json.dumps(rows, indent=2))
    elif name == "--check":
        check()
    else:
        adapter = Adapter(name)
        for line in sys.stdin.buffer:
            request = json.loads(line)
            print(json.dumps({"id": request["id"], **adapter.answer(request)}), flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in {*MISTAKES, "none", "--list", "--check"}:
        sys.exit(__doc__)
    main(sys.argv[1])
