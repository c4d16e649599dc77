"""The validator's side of the adapter protocol (spec/protocol.md)."""

import base64
import json
from contextlib import suppress
from typing import Any

from samebytes.reference.canonical import canonicalize
from samebytes.reference.errors import InputError
from samebytes.reference.operations import ALL_OPERATIONS, Input
from samebytes.reference.outcome import REFUSED
from samebytes.reference.parse import parse
from samebytes.suite.schemas import schema_violation
from samebytes.targets.target import Breakdown, Hello, Reply, quoted

HELLO = b'{"id":"hello","op":"hello","protocol":1}\n'


def request_id(vector_id: str, op: str) -> str:
    """Stored answers are matched by this, so it has to stay as it is."""
    return f"{op}:{vector_id}"


def request_line(name: str, op: str, given: Input) -> bytes:
    if isinstance(given, bytes):  # base64 needs no escapes, and a probe's is long
        parts = (json.dumps(name).encode(), op.encode(), base64.b64encode(given))
        return b'{"id":%s,"op":"%s","json_base64":"%s"}\n' % parts
    if op == "outline":
        given = {"json_base64": base64.b64encode(given["json"]).decode(), "key": given["key"]}
    return json.dumps({"id": name, "op": op, **given}, separators=(",", ":")).encode() + b"\n"


def read_answer(line: bytes, name: str | None = None) -> dict[str, Any]:
    """The answer on this line, which must be to the request `name` if that is given."""
    try:
        answer = parse(line)
    except InputError as error:
        why = "is not UTF-8" if "UTF-8" in str(error) else "is not JSON"
        detail = f"a line {why} (logs belong on standard error): {quoted(line) or '(blank)'}"
        raise Breakdown("error", detail) from None
    if not _is_plainly_an_answer(answer) and schema_violation(answer, "answer"):
        shape = (
            'the result of hello has "protocol": 1, a "name" and a list of "ops"'
            if name == "hello"
            else 'an answer has an "id" and exactly one of "result", "refused" and "error"'
        )
        raise Breakdown("error", f"{shape}, unlike: {quoted(line)}")
    if name is not None and answer["id"] != name:
        raise Breakdown("error", f"wrong id: expected {name}, got {answer['id'][:4096]}")
    return dict(answer)


def _is_plainly_an_answer(answer: Any) -> bool:
    """The usual case, which the schema takes far longer to confirm."""
    match answer:
        case {"id": str(name), "result": _} | {"id": str(name), "refused": str()}:
            return len(answer) == 2 and name != "hello"
    return False


def hello_of(answer: dict[str, Any]) -> Hello:
    if "result" not in answer:
        raise Breakdown("error", f"it turned hello down: {_message(answer)}")
    result = answer["result"]
    ops = tuple(op for op in ALL_OPERATIONS if op in result["ops"])
    if not ops:
        raise Breakdown("error", f"it offers none of {', '.join(ALL_OPERATIONS)}")
    return Hello(result["name"], result.get("version"), ops)


def reply_of(answer: dict[str, Any], op: str) -> Reply:
    if "error" in answer:
        return Reply(failure="error", detail=_message(answer))
    if "refused" in answer:
        return Reply(REFUSED, detail=_message(answer))
    result = answer["result"]
    try:
        canonicalize(result)
    except InputError as error:
        return Reply(failure="error", detail=f"the result is not sound JSON: {error}")
    if op != "canonicalize":
        return Reply(result)
    with suppress(ValueError, TypeError):
        canonical = base64.b64decode(result, validate=True)
        # Only the last group can be spelled in two ways.
        last = base64.b64encode(canonical[(len(result) - 4) // 4 * 3 :]).decode()
        if len(result) % 4 == 0 and last == result[-4:]:
            return Reply(canonical)
    return Reply(result, detail="the result of canonicalize must be padded base64, on one line")


def _message(answer: dict[str, Any]) -> str:
    message = answer.get("error", answer.get("refused"))
    return message[:4096] if isinstance(message, str) else "(the message is not a string)"
