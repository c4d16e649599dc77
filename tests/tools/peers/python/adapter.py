"""An adapter for the Python library that the first argument names."""

import base64
import importlib
import json
import sys


def sorted_dumps(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


LIBRARIES = {
    "rfc8785": lambda: importlib.import_module("rfc8785").dumps,
    "jcs": lambda: importlib.import_module("jcs").canonicalize,
    "json.dumps": lambda: sorted_dumps,
}


def answer(request, name, canonicalize):
    if request["op"] == "hello":
        return {"result": {"protocol": 1, "name": name, "ops": ["canonicalize"]}}
    data = base64.b64decode(request["json_base64"])
    try:
        canonical = canonicalize(json.loads(data))
    except Exception as error:
        return {"refused": repr(error)}
    return {"result": base64.b64encode(canonical).decode()}


def main(name):
    canonicalize = LIBRARIES[name]()
    for request in map(json.loads, sys.stdin):
        print(json.dumps({"id": request["id"], **answer(request, name, canonicalize)}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
