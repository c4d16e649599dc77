"""Right services that cannot be changed, and wrong ones that the same options must not excuse."""

import base64
import hashlib
import json

import pytest
from support import check, failures, mistaken, need, run, unruly

from samebytes import InputError, canonicalize_json, fingerprint_json
from samebytes.faults.entries.recipes import RECIPES

FEW = ["--only", "structure", "--only", "numbers/whole-float"]


@pytest.fixture
def service(serve):
    """The target arguments for an endpoint that answers `answer(body)`."""

    def start(answer, header=None):
        def respond(handler, body):
            try:
                text = answer(body)
            except (InputError, KeyError, TypeError):
                return handler.reply(400)
            return (
                handler.reply(200, b"{}", **{header: text})
                if header
                else handler.reply(200, text.encode())
            )

        return ["--raw", "fingerprint", "--url", serve(respond)]

    return start


def of_requests(body):
    request = json.loads(canonicalize_json(body))
    _ = request["model"], request.get("messages") or request["input"]
    return fingerprint_json(body)


def test_an_envelope_and_a_header_leave_the_claim_standing(service, tmp_path):
    def unwrapping(body):
        assert body.startswith(b'{"v": 1,\r\n"request": ')
        return fingerprint_json(body.partition(b'"request": ')[2][:-1])

    (tmp_path / "envelope").write_bytes(b'\xef\xbb\xbf{"v": 1,\r\n"request": "$INPUT"}\r\n')
    target = ["--envelope", tmp_path / "envelope", *service(unwrapping, "X-Fp")]
    status, report = check("--strict", "--skip", "probes/*-mib", "--answer-header", "x-fp", *target)
    assert (status, report["conforms"], report["conditions"]) == (0, True, [])
    assert "--answer-header x-fp picks it" in run("check", *FEW, *target).stdout
    assert (
        "has 0 headers named Other"
        in run("check", *FEW, "--answer-header", "Other", *target).stdout
    )


def test_a_command_takes_an_envelope(tmp_path):
    (tmp_path / "envelope").write_text('{"in": "$INPUT"}')
    target = ["--raw", "canonicalize", "--", need("jq"), "-c", ".in"]
    assert (
        check("--only", "structure/null-member", "--envelope", tmp_path / "envelope", *target)[0]
        == 0
    )


def test_a_service_of_whole_requests_passes_within_one(service):
    target = service(of_requests)
    done = run("check", *FEW, "--only", "llm-requests", *target)
    assert "It refuses whatever is not a request. --within" in done.stdout
    status, report = check("--strict", "--skip", "probes/*-mib", "--within", "chat", *target)
    assert (status, report["conforms"], report["conditions"]) == (0, False, ["--within chat"])
    assert "no (run with --within chat)" in run("matrix", "-", stdin=json.dumps(report)).stdout
    assert 0 < report["cannot_stand"] < 15
    assert {probe["verdict"] for probe in report["probes"]} == {"pass"}
    for api in ("responses", "anthropic"):
        assert run("check", *FEW, "--within", api, *target).stdout.endswith(
            f"It passes with --within {api}. No claim of conformance goes with that.\n"
        )
    assert run("fuzz", "--seed", 1, "--count", 50, "--within", "chat", *target).returncode == 0


def test_a_mistake_is_still_named_within_a_request(service):
    def recipe(body):
        text = json.dumps(
            json.loads(body), sort_keys=True, separators=(",", ":"), ensure_ascii=False
        )
        return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()

    status, report = check("--only", "numbers/whole-float", "--within", "chat", *service(recipe))
    assert (status, list(report["faults"])) == (1, ["keeps-point-zero"])


@pytest.mark.parametrize(("digest", "other"), [("hex", "base64"), ("base64", "hex")])
def test_a_bare_digest(service, digest, other):
    def spelled(body):
        raw = hashlib.sha256(canonicalize_json(body)).digest()
        return raw.hex() if digest == "hex" else base64.b64encode(raw).decode()

    target = service(spelled)
    assert f"use --digest {digest}." in run("check", *FEW, *target).stdout
    status, report = check(*FEW, "--digest", digest, *target)
    assert (status, report["conditions"]) == (0, [f"--digest {digest}"])
    status, report = check(*FEW, "--digest", other, *target)
    assert (status, failures(report)[0]["got"].startswith(f"(not {other}) ")) == (1, True)
    assert check(*FEW, "--digest", digest, *service(fingerprint_json))[0] == 1


def test_an_ignored_member_must_be_left_out():
    only = ["--only", "numbers/whole-float", "--only", "structure", "--ignore", "/temperature"]
    status, report = check(*only, *mistaken("drops-temperature"))
    assert (status, report["conditions"]) == (0, ["--ignore /temperature"])
    assert check(*only, *mistaken("none"))[0] == 1


def test_accept_excuses_exactly_what_its_faults_reproduce():
    target = ["--accept", "keeps-point-zero", "--accept", "escapes-html", *unruly("recipe")]
    status, report = check("--only", "numbers", *target)
    assert status == 1
    excused = {f["id"] for f in failures(report) if f["known"]}
    assert excused == {f["id"] for f in failures(report) if f["faults"] == ["keeps-point-zero"]}
    status, report = check("--only", "numbers/whole-float", *target)
    assert (status, report["conforms"], len(failures(report))) == (0, False, 1)


def test_accept_reaches_the_large_probes():
    accepted = [f"--accept={name}" for name in (*RECIPES[3].faults, "escapes-html")]
    status, report = check(*accepted, "--skip", "*-8-mib", *unruly("recipe"))
    assert (status, [probe["known"] for probe in report["probes"]]) == (0, [True] * 3)


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--envelope", '{"a": $INPUT}', 'has no "$INPUT"'),
        ("--within", '{"a": "$INPUT",}', "no trailing commas"),
        ("--accept", None, "did you mean keeps-point-zero?"),
    ],
)
def test_a_bad_condition_is_one_clear_line(tmp_path, option, text, message):
    (tmp_path / "keeps-point-zeros").write_text(text or "")
    done = run(
        "check", option, "keeps-point-zeros", "--raw", "fingerprint", "--", "cat", cwd=tmp_path
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert message in done.stderr


def test_digest_goes_with_an_adapter():
    assert "use --digest hex." in run("check", *FEW, *unruly("bare-hex", "fingerprint:")).stdout
    assert check(*FEW, "--digest", "hex", *unruly("bare-hex", "fingerprint:"))[0] == 0
