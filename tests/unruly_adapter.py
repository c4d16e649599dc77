"""An adapter that misbehaves as told: `unruly_adapter.py HOW [WHEN]`.

WHEN is a part of the ids of the requests on which it does so. Otherwise it answers rightly.
"""

import base64
import hashlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from samebytes.validator.adapter import answer_to

HOSTILE = "\x1b[2J\x07\u202e</pre><script>alert(1)</script>|`]]>\n# [x](http://localhost/)\uffff"
OUT = os.fdopen(1, "wb")  # buffered, whatever PYTHONUNBUFFERED says


def write(data):
    OUT.write(data if isinstance(data, bytes) else json.dumps(data).encode() + b"\n")
    OUT.flush()


def crash(_):
    print("something broke", file=sys.stderr, flush=True)
    os._exit(1)


def flood(answer):
    sys.stderr.write("x" * 5_000_000)
    write(answer)


def endless(_):
    while True:
        write(b"x" * 2**20)


def with_child(then):
    def behave(answer):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
        Path(os.environ["PID_FILE"]).write_text(f"{os.getpid()} {child.pid}")
        then(answer)

    return behave


def hostile(answer):
    if answer["id"] == "hello":
        return write({"id": "hello", "result": answer["result"] | {"name": HOSTILE}})
    member = {"canonicalize": "refused", "fingerprint": "result"}.get(answer["id"].split(":")[0])
    return write({"id": answer["id"], member or "error": HOSTILE})


def recipe(answer):
    if answer["id"] == "hello":
        return write({"id": "hello", "result": answer["result"] | {"ops": ["fingerprint"]}})
    try:
        value = json.loads(base64.b64decode(json.loads(line)["json_base64"]))
        text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        outcome = {"result": "sha256:" + hashlib.sha256(text.encode()).hexdigest()}
    except ValueError as error:
        outcome = {"refused": str(error)}
    return write({"id": answer["id"], **outcome})


def result(value):
    return lambda answer: write({"id": answer["id"], "result": value})


def keeps_no_model(answer):
    if isinstance(shape := answer.get("result", {}).get("shape"), dict):
        shape.pop("model", None)
    write(answer)


def index_as(kind):
    return lambda a: result(a["result"] and a["result"] | {"index": kind(a["result"]["index"])})(a)


BEHAVIOURS = {
    "crash": crash,
    "hang": lambda _: time.sleep(120),
    "slow": lambda answer: (time.sleep(2), write(answer)),
    "unflushed": lambda answer: OUT.write(json.dumps(answer).encode() + b"\n"),
    "deaf": lambda answer: (write(answer), time.sleep(120)),
    "log": lambda answer: (write(b"INFO working\n"), write(answer)),
    "flood": flood,
    "endless": endless,
    "wrong-id": lambda answer: write(answer | {"id": "other"}),
    "two-members": lambda answer: write(answer | {"error": None}),
    "no-member": lambda answer: write({"id": answer["id"]}),
    "not-utf8": lambda answer: write(b'{"id":"%s","result":"\xff"}\n' % answer["id"].encode()),
    "no-line-end": lambda answer: write(json.dumps(answer).encode()),
    "error": lambda answer: write({"id": answer["id"], "error": "cannot"}),
    "not-base64": result("{}"),
    "nan": result(float("nan")),
    "index-as-bool": index_as(bool),
    "index-as-float": index_as(float),
    "windows": lambda answer: write(json.dumps(answer | {"extra": 1}).encode() + b"\r\n"),
    "protocol-2": result({"protocol": 2, "name": "future", "ops": ["fingerprint"]}),
    "no-ops": result({"protocol": 1, "name": "idle", "ops": ["other"]}),
    "child": with_child(write),
    "child-hang": with_child(lambda _: time.sleep(120)),
    "child-crash": with_child(crash),
    "hostile": hostile,
    "recipe": recipe,
    "bare-hex": lambda answer: result(answer["result"].removeprefix("sha256:"))(answer),
    "keeps-no-model": keeps_no_model,
}

how, when = [*sys.argv[1:], ""][:2]
for line in sys.stdin.buffer:
    reply = answer_to(line)
    (BEHAVIOURS[how] if when in reply["id"] else write)(reply)
OUT.flush()
