"""The reference's side of the adapter protocol."""

import base64
import json
from typing import Any, BinaryIO

from samebytes import __version__
from samebytes.reference.errors import InputError
from samebytes.reference.operations import ALL_OPERATIONS, OPS_OF_KIND, Input
from samebytes.reference.parse import MAX_TEXT_BYTES, TOO_LARGE, parse
from samebytes.system.problem import Problem

_HELLO = {"protocol": 1, "name": "samebytes", "version": __version__, "ops": list(ALL_OPERATIONS)}


def serve(requests: BinaryIO, answers: BinaryIO) -> None:
    while line := requests.readline(MAX_TEXT_BYTES + 1):
        if len(line) > MAX_TEXT_BYTES:
            raise Problem(f"a request is too large: {TOO_LARGE}")
        if line.strip():
            answers.write(json.dumps(answer_to(line), separators=(",", ":")).encode() + b"\n")
            answers.flush()


def answer_to(line: bytes) -> dict[str, Any]:
    try:
        request = parse(line)
    except InputError as error:
        return {"id": "", "error": f"the request cannot be read: {error}"}
    match request:
        case {"id": str(name), "op": "hello"}:
            return {"id": name, "result": _HELLO}
        case {"id": str(name), "op": str(op)} if op in ALL_OPERATIONS:
            return {"id": name, **_outcome(op, request)}
        case {"id": str(name)}:
            return {"id": name, "error": f"op is one of hello, {', '.join(ALL_OPERATIONS)}"}
    return {"id": "", "error": "a request is an object with a string id"}


def _outcome(op: str, request: dict[str, Any]) -> dict[str, Any]:
    try:
        result = ALL_OPERATIONS[op](_input_of(op, request))
    except InputError as error:
        return {"refused": str(error)}
    except KeyError as error:
        return {"error": f"the request has no member {error}"}
    except (ValueError, TypeError):
        return {"error": "json_base64 is not base64"}
    return {"result": base64.b64encode(result).decode() if isinstance(result, bytes) else result}


def _input_of(op: str, request: dict[str, Any]) -> Input:
    if op not in (*OPS_OF_KIND["json"], "outline"):
        return request
    text = base64.b64decode(request["json_base64"], validate=True)
    return {"json": text, "key": request["key"]} if op == "outline" else text
