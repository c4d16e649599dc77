"""An adapter with one mistake that the catalogue lacks: `mistaken_adapter.py MISTAKE`.

It offers hashes alone.
"""

import base64
import hashlib
import json
import sys

from samebytes import InputError, canonicalize, canonicalize_json, divergence, prefix_chain


def on_values(change):
    def walk(value):
        if isinstance(value, dict):
            value = {name: walk(item) for name, item in value.items()}
        elif isinstance(value, list):
            value = [walk(item) for item in value]
        return change(value)

    return lambda text: canonicalize(walk(json.loads(canonicalize_json(text))))


def on_kind(kind, change):
    return on_values(lambda value: change(value) if type(value) is kind else value)


def refusing(is_refused):
    def write(text):
        if is_refused(value := json.loads(canonicalize_json(text))):
            raise InputError("invalid-json", "not wanted here")
        return canonicalize(value)

    return write


def cached_by_length(text, cache={}):  # noqa: B006
    return cache.setdefault(len(text), canonicalize_json(text))


def fixed_buffer(text):
    return canonicalize_json(text)[: 2**17]


def dies_when_large(text):
    return sys.exit(1) if len(text) > 2**20 else canonicalize_json(text)


def numeric_order(text):
    value = json.loads(canonicalize_json(text))
    if isinstance(value, dict) and value and all(map(str.isdecimal, value)):
        members = (
            b'"%s":%s' % (n.encode(), canonicalize(value[n])) for n in sorted(value, key=int)
        )
        return b"{%s}" % b",".join(members)
    return canonicalize(value)


MISTAKES = {
    "none": canonicalize_json,
    "nine-places": on_kind(float, lambda number: round(number, 9)),
    "drops-temperature": on_kind(dict, lambda d: {n: d[n] for n in d if n != "temperature"}),
    "clips-strings": on_kind(str, lambda text: text[:1000]),
    "lower-cases": on_kind(str, str.lower),
    "tabs-as-spaces": on_kind(str, lambda text: text.replace("\t", " ")),
    "objects-only": refusing(lambda value: not isinstance(value, dict)),
    "refuses-all": refusing(lambda _: True),
    "refuses-temperature": refusing(lambda value: '"temperature":' in json.dumps(value)),
    "salted": lambda text: b"pepper and salt" + canonicalize_json(text),
    "salted-unparsed": lambda text: b"pepper and salt" + (canonicalize_json(text) and text),
    "salted-lossy": lambda text: b"pepper and salt" + canonicalize_json(text).lower(),
    "cached-by-length": cached_by_length,
    "fixed-buffer": fixed_buffer,
    "dies-when-large": dies_when_large,
    "refuses-when-large": refusing(lambda value: len(json.dumps(value)) > 2**20),
    "numeric-order": numeric_order,
}


def result(request):
    if request["op"] == "hello":
        return {"protocol": 1, "name": "service", "ops": ["fingerprint", "chain", "divergence"]}
    if request["op"] == "fingerprint":
        written = MISTAKES.get(mistake, canonicalize_json)(base64.b64decode(request["json_base64"]))
        return "sha256:" + hashlib.sha256(written).hexdigest()
    if request["op"] == "chain":
        fragments = request["fragments"]
        return prefix_chain(
            fragments[: 2 if mistake == "two-fragments" else None], request["tool_serial"]
        )
    found = divergence(request["current"], request["previous"])
    return found | {"kind": "added"} if found and mistake == "always-added" else found


mistake = sys.argv[1]
for line in sys.stdin:
    request = json.loads(line)
    try:
        answer = {"result": result(request)}
    except InputError as error:
        answer = {"refused": str(error)}
    print(json.dumps({"id": request["id"], **answer}), flush=True)
