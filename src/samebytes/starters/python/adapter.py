"""Speaks the samebytes adapter protocol: one JSON request a line in, one answer a line out."""

import json
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from typing import Any

from llm_fingerprint import (
    Refusal,
    canonicalize,
    chain,
    divergence,
    fingerprint,
    invalidation,
    outline,
)

Message = dict[str, Any]


def json_text(request: Message) -> bytes:
    return b64decode(request["json_base64"], validate=True)


OPERATIONS: dict[str, Callable[[Message], object]] = {
    "canonicalize": lambda request: b64encode(canonicalize(json_text(request))).decode(),
    "fingerprint": lambda request: fingerprint(json_text(request)),
    "chain": lambda request: chain(request["fragments"], request["tool_serial"]),
    "invalidation": lambda request: invalidation(request["current"], request["previous"]),
    "divergence": lambda request: divergence(request["current"], request["previous"]),
    "outline": lambda request: outline(json_text(request), request["key"]),
}


def perform(request: Message) -> object:
    op = request["op"]
    if op == "hello":
        return {"protocol": 1, "name": "python-starter", "ops": [*OPERATIONS]}
    if op not in OPERATIONS:
        raise LookupError(f"unknown operation: {op}")
    return OPERATIONS[op](request)


def answer(line: bytes) -> Message:
    request_id = None
    try:
        request = json.loads(line)
        request_id = request["id"]
        return {"id": request_id, "result": perform(request)}
    except Refusal as refusal:
        return {"id": request_id, "refused": str(refusal)}
    except Exception as error:
        return {"id": request_id, "error": f"{type(error).__name__}: {error}"}


def main() -> None:
    for line in sys.stdin.buffer:
        if line.strip():
            print(json.dumps(answer(line)), flush=True)


if __name__ == "__main__":
    main()
