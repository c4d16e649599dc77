"""The rules of spec/protocol.md that the validator's own tests leave out."""

import base64
import json
import subprocess
import sys

import pytest
from samples import command, lines
from suite.stored import BY_ID, strings_in
from support import SAMEBYTES, check, failures

from samebytes.suite.schemas import schema_violation
from samebytes.validator.adapter import answer_to

HELLO = {"id": "hello", "op": "hello", "protocol": 1}
ONE = {"id": "7", "op": "canonicalize", "json_base64": "WzEuMF0="}
EMPTY, LONE, SWAP = "structure/empty-object", "refusals/lone-high-surrogate", "divergence/swap"
MOVED = {"kind": "moved", "category": "memory", "index": 0}
NEEDS_HELLO = """
import sys
from samebytes.validator.adapter import answer_to
import json
for number, line in enumerate(sys.stdin.buffer):
    if (number == 0) != (json.loads(line)["op"] == "hello") or b"empty-object" in line:
        sys.exit(1)
    print(json.dumps(answer_to(line)), flush=True)
"""


def answer(request):
    return answer_to(json.dumps(request).encode())


def verdict(name, op, members):
    answers = lines([answer(HELLO), {"id": f"{op}:{name}", **members}])
    done = command("check", "--json", "--only", name, "--op", op, "--answers", "-", stdin=answers)
    [result] = json.loads(done.out)["results"]
    return result["verdict"]


def test_an_adapter_answers_each_line_at_once_and_exits_at_the_end(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*SAMEBYTES, "adapter"], bufsize=0, **pipes) as adapter:
        for request in (HELLO, ONE):
            adapter.stdin.write(lines([request]).encode())
            assert json.loads(adapter.stdout.readline()) == answer(request)
        assert (adapter.communicate(timeout=60)[0], adapter.returncode) == (b"", 0)


def test_every_request_is_a_sound_line():
    text = command("requests").out
    requests = [json.loads(line) for line in text.removesuffix("\n").split("\n")]
    assert text.isascii()
    assert [request["op"] == "hello" for request in requests] == [True] + [False] * (
        len(requests) - 1
    )
    one_of_each_shape = {(request["op"], *request): request for request in requests}.values()
    assert [schema_violation(request, "request") for request in one_of_each_shape] == [None] * 7
    strings = "".join(text for request in requests for text in strings_in(request))
    assert strings.encode(errors="replace").decode() == strings


def test_an_adapter_ignores_a_member_that_it_does_not_know():
    assert answer(ONE | {"later": [1]}) == {"id": "7", "result": "WzFd"}


def test_a_text_reaches_the_implementation_unrepaired():
    name = "parsing/latin-1-byte"
    _, request = command("requests", "--only", name, "--op", "fingerprint").rows
    assert request["json_base64"] == BY_ID[name]["input"]["json_base64"]
    assert "UTF-8" in answer(request)["refused"]


@pytest.mark.parametrize("result", ["e30=", "e30", "e30=\n", "e3\n0=", "e31="])
def test_only_padded_base64_on_one_line_passes(result):
    assert base64.b64decode(result + "=") == b"{}"
    expected = "pass" if result == "e30=" else "wrong-output"
    assert verdict(EMPTY, "canonicalize", {"result": result}) == expected


@pytest.mark.parametrize(
    ("name", "op", "members", "expected"),
    [
        (LONE, "fingerprint", {"refused": "any words at all"}, "pass"),
        (LONE, "fingerprint", {"refused": ""}, "pass"),
        (LONE, "fingerprint", {"error": "lone-surrogate"}, "error"),
        (LONE, "fingerprint", {"result": None}, "accepted-invalid"),
        (EMPTY, "fingerprint", {"refused": "no"}, "refused-valid"),
        (SWAP, "divergence", {"result": MOVED}, "pass"),
        (SWAP, "divergence", {"result": MOVED | {"more": None}}, "wrong-output"),
        (SWAP, "divergence", {"result": MOVED | {"category": "Memory"}}, "wrong-output"),
    ],
)
def test_an_answer_gets_its_verdict(name, op, members, expected):
    assert verdict(name, op, members) == expected


def test_an_adapter_that_is_started_again_gets_a_new_hello():
    target = ["--", sys.executable, "-c", NEEDS_HELLO]
    _, report = check("--only", EMPTY, "--only", SWAP, "--only", "numbers/whole-float", *target)
    assert {(each["id"], each["verdict"]) for each in failures(report)} == {(EMPTY, "crash")}
    assert report["results"][-1]["verdict"] == "pass"
