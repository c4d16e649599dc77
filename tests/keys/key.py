"""A service's own key, a request a line: sound, but for the mistake that its argument names."""

import hashlib
import json
import os
import re
import sys
import uuid
import zlib


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def without(request, *names):
    return digest({name: value for name, value in request.items() if name not in names})


def everywhere(value, edit):
    """The value with `edit` applied to each value in it, inmost first."""
    if isinstance(value, dict):
        value = {name: everywhere(inner, edit) for name, inner in value.items()}
    elif isinstance(value, list):
        value = [everywhere(inner, edit) for inner in value]
    return edit(value)


def editing(kind, edit):
    return lambda request: digest(everywhere(request, lambda v: edit(v) if type(v) is kind else v))


def with_messages(edit):
    return lambda request: digest(request | {"messages": edit(request["messages"])})


def no_images(value):
    return {"type": "image"} if value.get("type") == "image_url" else value


def whole(number):
    return int(number) if number.is_integer() else number


KEYS = {
    "sound": digest,
    "leaves-out-users": lambda request: without(request, "user", "metadata", "stream", "store"),
    "leaves-out-nulls": editing(dict, lambda d: {n: v for n, v in d.items() if v is not None}),
    "forgets": lambda request: without(request, *sys.argv[2:]),
    "forgets-the-url": lambda line: digest(line["body"]),
    "forgets-everywhere": editing(dict, lambda d: {n: v for n, v in d.items() if n != sys.argv[2]}),
    "forgets-images": editing(dict, no_images),
    "forgets-assistants": with_messages(
        lambda turns: [{} if turn["role"] == "assistant" else turn for turn in turns]
    ),
    "last-turn-only": with_messages(lambda turns: turns[-1:]),
    "lower-case": editing(str, str.lower),
    "strips": editing(str, str.strip),
    "clips": editing(str, lambda text: text[: 2**20]),
    "masks": editing(str, lambda text: re.sub(sys.argv[2], "", text, flags=re.DOTALL)),
    "rounds": editing(float, lambda number: round(number, 2)),
    "drops-zeros": lambda request: digest({n: v for n, v in request.items() if v}),
    "sorts-turns": with_messages(lambda turns: sorted(map(digest, turns))),
    "joins-turns": with_messages(
        lambda turns: "\n".join(
            f"{t['role']}: {t['content'] if len(t) == 2 and 'content' in t else digest(t)}"
            for t in turns
        )
    ),
    "crc-32": lambda request: zlib.crc32(json.dumps(request, sort_keys=True).encode()),
    "short": lambda request: digest(request)[: int(sys.argv[2])],
    "constant": lambda _: "key",
    "fresh-id": lambda request: digest([request, str(uuid.uuid4())]),
    "per-process": lambda request: digest([request, os.getpid()]),
    "refuses": lambda request: "" if sys.argv[2] in json.dumps(request) else digest(request),
    "dies": lambda request: (
        sys.exit(f"cannot take {request}")
        if sys.argv[2] in json.dumps(request)
        else digest(request)
    ),
}

if __name__ == "__main__":
    for line in sys.stdin.buffer:
        if sys.argv[1] == "text-as-sent":
            print(hashlib.sha256(line).hexdigest())
        else:
            print(KEYS[sys.argv[1]](json.loads(line, parse_float=lambda text: whole(float(text)))))
