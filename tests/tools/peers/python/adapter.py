"""An adapter for the Python library that the first argument names, or for PostgreSQL."""

import base64
import importlib
import json
import subprocess
import sys


def sorted_dumps(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def encode_canonical():
    formats = importlib.import_module("securesystemslib.formats")
    return lambda value: formats.encode_canonical(value).encode()


def after_loads(write):
    return lambda data: write(json.loads(data))


def jsonb_text(*command):
    """Asks through one psql. The bytes travel in hex, so that only the cast reads them."""
    pipe = subprocess.PIPE
    psql = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)

    def canonicalize(data):
        cast = f"convert_from('\\x{data.hex()}', 'UTF8')::jsonb::text"
        query = f"SELECT encode(convert_to({cast}, 'UTF8'), 'hex');\n\\echo :SQLSTATE"
        print(query, file=psql.stdin, flush=True)
        line = psql.stdout.readline().strip() or sys.exit("psql has gone")
        if len(line) == 5:  # an error's state; hex has an even length
            raise ValueError(line)
        psql.stdout.readline()
        return bytes.fromhex(line)

    return canonicalize


LIBRARIES = {
    "rfc8785": lambda: after_loads(importlib.import_module("rfc8785").dumps),
    "jcs": lambda: after_loads(importlib.import_module("jcs").canonicalize),
    "json.dumps": lambda: after_loads(sorted_dumps),
    "securesystemslib": lambda: after_loads(encode_canonical()),
    "jsonb": jsonb_text,
}


def answer(request, name, canonicalize):
    if request["op"] == "hello":
        return {"result": {"protocol": 1, "name": name, "ops": ["canonicalize"]}}
    data = base64.b64decode(request["json_base64"])
    try:
        canonical = canonicalize(data)
    except Exception as error:
        return {"refused": ascii(error)[:200]}
    return {"result": base64.b64encode(canonical).decode()}


def main(name, *arguments):
    canonicalize = LIBRARIES[name](*arguments)
    for request in map(json.loads, sys.stdin):
        print(json.dumps({"id": request["id"], **answer(request, name, canonicalize)}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
