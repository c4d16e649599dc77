import base64
import gzip
import json
import random
import sys

import pytest
from support import run

from samebytes import fingerprint
from samebytes.traffic.auditing import proofs, sent_calls
from samebytes.traffic.auditing.logged_values import NO_DIGEST, ValueFinder

from .gateway_rig import pointed_at, without_providers
from .samples import SECRET, chat, command, har, lines, record, user

A, B, C = (chat(user(f"{SECRET} {letter}")) for letter in "abc")
FP = fingerprint(A)
STRAY, OTHER = fingerprint("stray"), fingerprint("other")
BASE64 = base64.b64encode(bytes.fromhex(FP[7:])).decode()
STREAM = {"stream": True}
CUT_EMOJI = json.dumps(chat(user("\ud83d")))


@pytest.fixture(autouse=True)
def _give_up_soon(monkeypatch):
    monkeypatch.setattr(proofs, "EFFORTS", [30_000] * 20)
    monkeypatch.setattr(proofs, "MOST_FOR_THE_CATALOGUE", 0)


@pytest.fixture
def audit(tmp_path):
    def audit(sent, logged, *flags):
        """A logged value is a body, a text, None, or a pair of a case and one of those."""
        calls = [c if isinstance(c, dict) and "model" not in c else {"body": c} for c in sent]
        (tmp_path / "sent").write_text(lines(calls))
        pairs = (each if isinstance(each, tuple) else (None, each) for each in logged)
        log = [
            {"request_fp": fingerprint(value) if isinstance(value, dict) else value, "case": case}
            for case, value in pairs
        ]
        return command("audit", "--log", "-", "--sent", tmp_path / "sent", *flags, stdin=lines(log))

    return audit


def case(name, body):
    return {"case": name, "body": body}


@pytest.mark.parametrize(
    ("sent", "logged", "verdicts"),
    [
        ([A, B], [B, A], "match match"),
        ([A, A, B], [A, B], "match match match"),
        ([A, B], [A, A, B, B], "match match"),
        ([A, B], [A], "match unlogged"),
        ([A, B, C], [A, A, B, B], "match match unlogged"),
        ([A], [A, STRAY, STRAY], "match unsent"),
        ([A], [], "unlogged"),
        ([A], [None], "mismatch"),
        ([A, B, C], ["some words", "other words"], "mismatch mismatch unlogged"),
        ([A], [A, None], "match"),
        ([A | STREAM, A | STREAM], [A], "mismatch mismatch"),
        ([case("1", A), case("2", B)], [("1", B), ("2", A)], "mismatch mismatch"),
        ([case("1", A), B], [("x", A), ("y", B)], "match match"),
        ([CUT_EMOJI, A], [None, A], "match match"),
        ([CUT_EMOJI, A], [A], "unlogged match"),
        ([{"request_fp": None, "refused": "lone-surrogate"}], [None], "match"),
        ([{"request_fp": FP}], [A], "match"),
    ],
)
def test_verdicts(audit, sent, logged, verdicts):
    done = audit(sent, logged, "--jsonl")
    assert done.verdicts == verdicts.split()
    assert done.status == (set(done.verdicts) != {"match"})
    assert SECRET not in audit(sent, logged).out


@pytest.mark.parametrize(
    ("sent", "logged", "paired"),
    [
        ([case("1", A), case("2", B)], [("2", STRAY), ("1", OTHER)], [OTHER, STRAY]),
        ([B, A | STREAM], [A, STRAY], [STRAY, FP]),
        ([A, B], [STRAY, OTHER], [STRAY, OTHER]),
        ([A, A], [STRAY, OTHER], [STRAY, OTHER]),
        ([A, A, B], [STRAY, OTHER], [STRAY, STRAY, OTHER]),
        ([A, B, C], [A, A, A], [FP, FP, FP]),
    ],
    ids=["case", "proof", "order", "repeat", "retry", "stale"],
)
def test_pairing(audit, sent, logged, paired):
    assert [row["logged"] for row in audit(sent, logged, "--jsonl").rows] == paired


def test_a_row(audit):
    first, second = audit([A, A | STREAM], [A, A], "--jsonl").rows
    assert first == {
        "call": 1,
        "verdict": "match",
        "logged": FP,
        "expected": FP,
        "differences": [],
        "faults": [],
        "collides_with": 2,
    }
    assert second["expected"] == fingerprint(A | STREAM)
    assert second["differences"] == [{"pointer": "/stream", "kind": "removed"}]
    assert (second["verdict"], second["collides_with"]) == ("mismatch", 1)
    summary = json.loads(audit([A, A | STREAM], [A, A], "--json").out)["summary"]
    assert summary["verdicts"] == {"match": 1, "mismatch": 1, "unlogged": 0, "unsent": 0}
    assert summary["slips"]["added-by-sdk"]["calls"] == 1


def test_a_hash_of_a_body_that_has_none(audit, monkeypatch):
    monkeypatch.setattr(proofs, "MOST_FOR_THE_CATALOGUE", 1)
    [row] = audit([CUT_EMOJI], [chat(user("\ufffd"))], "--jsonl").rows
    assert (row["verdict"], row["expected"], row["refused"]) == ("mismatch", None, "lone-surrogate")
    assert row["faults"] == ["lone-surrogate-replaced"]


def test_a_later_call_explains_an_earlier_one(audit):
    nulls = dict.fromkeys(["seed", "stop", "top_p"])
    rest = dict.fromkeys(["user", "n"])
    sent = [A | STREAM, chat(user("long " * 40), user="u", n=1)]
    rows = audit(sent, [A | nulls | rest, sent[1] | nulls], "--jsonl").rows
    assert ["null-for-absent" in row["slips"] for row in rows] == [True, True]


@pytest.mark.parametrize("flags", [("--ignore", "/stream"), ("--accept", "drops-stream")])
def test_excuses_cover_only_what_they_name(audit, flags):
    sent = [A | STREAM, B | STREAM, C | STREAM | {"seed": 1}]
    done = audit(sent, [A, B | STREAM, C], "--jsonl", *flags)
    assert (done.status, done.verdicts) == (1, ["match", "match", "mismatch"])
    assert [row.get("excused") for row in done.rows] == [True, None, None]
    assert {"pointer": "/seed", "kind": "removed"} in done.rows[2]["differences"]
    assert audit(sent[:1], [A], *flags).status == 0


def test_excuses_are_said_to_need_the_body(audit):
    done = audit([{"request_fp": fingerprint(A | STREAM)}], [A], "--ignore", "/stream")
    assert "call 1: mismatch: not diagnosed, as the capture lacks its body" in done.out
    assert "--ignore and --accept cannot apply. Record with --keep-body" in done.out
    assert "--diagnose-all" not in done.out


def test_a_slip_cannot_be_accepted():
    done = run("audit", "--accept", "added-by-sdk", "--log", "x", "--sent", "x")
    assert done.returncode == 2
    assert "is a slip" in done.stderr
    assert "--ignore" in done.stderr


def test_the_fingerprint_of_another_call_is_told_with_no_search(audit, monkeypatch):
    monkeypatch.setattr(proofs, "MOST_FOR_THE_CATALOGUE", 4)
    for search in ("by_edits", "by_catalogue"):
        monkeypatch.delattr(proofs.Explainer, search)
    swapped = [case("1", A), case("2", B)], [("1", B), ("2", A)]
    assert [row["belongs_to"] for row in audit(*swapped, "--jsonl").rows] == [2, 1]
    text = audit(*swapped).out
    assert "call 1 (case 1): mismatch: this is the fingerprint of call 2\n" in text
    assert "nothing explains" not in text


def test_only_so_many_bodies_are_searched(audit, monkeypatch):
    monkeypatch.setattr(proofs, "MOST_SEARCHED", 2)
    run = [A | STREAM, B | STREAM, C | STREAM], [A, B, C]
    assert [row["diagnosed"] for row in audit(*run, "--jsonl").rows] == [True, True, False]
    assert all(row["slips"] for row in audit(*run, "--jsonl", "--diagnose-all").rows)


def test_one_value_for_every_call_is_sought_at_length_once(audit, monkeypatch):
    efforts = []
    monkeypatch.setattr(proofs, "EFFORTS", [proofs.EFFORT] * 3)
    monkeypatch.setattr(proofs.Explainer, "by_edits", lambda *given: efforts.append(given[-1]))
    audit([A, B, C], [STRAY] * 3)
    assert [effort == proofs.EFFORT for effort in efforts] == [True, False, False]


def test_a_log_that_is_not_text_is_refused(tmp_path):
    (tmp_path / "sent").write_text(lines([A]))
    (tmp_path / "log").write_bytes(random.Random(1).randbytes(2000))
    done = run("audit", "--log", "log", "--sent", "sent", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "log is not text" in done.stderr


def test_a_prompt_logged_as_the_value_is_not_shown(audit):
    assert "no digest" in audit([A], [SECRET]).out
    assert SECRET not in audit([A], [SECRET], "--json").out


def test_memory_is_bounded_and_verdicts_do_not_suffer(audit, monkeypatch):
    monkeypatch.setattr(sent_calls, "MAX_KEPT_BYTES", 130)
    rows = audit([A, B | STREAM, C | STREAM], [A, B, C], "--jsonl").rows
    assert [(row["verdict"], row.get("diagnosed")) for row in rows] == [
        ("match", None),
        ("mismatch", True),
        ("mismatch", False),
    ]


@pytest.mark.parametrize(
    ("line", "found"),
    [
        (json.dumps({"a": [{"request_fp": FP, "case": "q 1"}]}), [(FP, "q 1")]),
        (json.dumps({"msg": json.dumps({"request_fp": FP})}), [(FP, None)]),
        (json.dumps({"msg": f"sent\nrequest_fp={FP}"}), [(FP, None)]),
        (json.dumps({"request_fp": FP, "body": f"request_fp: {STRAY}"}), [(FP, None)]),
        (json.dumps([{"request_fp": FP}, {"request_fp": None}]), [(FP, None), (None, None)]),
        (f"level=info case=q1 llm.request_fp={FP} ms=3", [(FP, "q1")]),
        (f"  request_fp: \x1b[32m'{FP}'\x1b[39m,", [(FP, None)]),
        (f"\x1b[36mrequest_fp\x1b[0m={FP}", [(FP, None)]),
        (f'{{:request_fp=>"{FP}"}}', [(FP, None)]),
        (f"[INFO] The request_fp is {FP}.", [(FP, None)]),
        (f"request_fp {FP[7:23]}", [(FP[7:23], None)]),
        (f"    [request_fp] => {FP}", [(FP, None)]),
        (json.dumps({"prompt": "Use case: q0", "request_fp": FP}), [(FP, None)]),
        (json.dumps({"prompt": '{"case": "q0"}', "request_fp": FP}), [(FP, None)]),
        (json.dumps({"m": json.dumps({"p": "case=q0", "request_fp": FP})}), [(FP, None)]),
        (json.dumps({"m": json.dumps({"case": "q1", "request_fp": FP})}), [(FP, "q1")]),
        (json.dumps({"case": "q1", "m": f"request_fp={FP}"}), [(FP, "q1")]),
        (str({"prompt": "case: q0", "case": "q1", "request_fp": FP}), [(FP, "q1")]),
        (f'prompt="a case=q0" case=q1 request_fp={FP}', [(FP, "q1")]),
        (f"Use case: q0, request_fp: {FP}", [(FP, None)]),
        (f"INFO case: q1, request_fp: {FP}", [(FP, "q1")]),
        (f"request_fp={BASE64}", [(BASE64, None)]),
        ('request_fp="patient_John_Smith_has_diabetes_type_two_ok"', [(NO_DIGEST, None)]),
        (f'request_fp="sk-proj-{BASE64[8:43]}"', [(NO_DIGEST, None)]),
        ("{'request_fp': None}", [(None, None)]),
        ("request_fp=[object Promise]", [(NO_DIGEST, None)]),
        (f"parent_request_fp={FP} request_fp_old={FP}", []),
        ("ok 3 - request_fp matches", []),
        ("    log({ request_fp: fingerprint(body) })", []),
    ],
)
def test_logged_values_in_any_format(line, found):
    assert ValueFinder("request_fp").values_in(line.encode() + b"\r\n") == found


def test_a_capture_and_a_log_as_people_save_them(tmp_path):
    (tmp_path / "har").write_text(json.dumps(har([A, B]), indent=1))
    text = f"\ufeff[1] fp={FP}\r\n\r\n[2] fp={fingerprint(B)}"
    (tmp_path / "log").write_bytes(gzip.compress(text.encode()))
    files = ("--log", tmp_path / "log", "--sent", tmp_path / "har")
    assert command("audit", *files, "--name", "fp") == (0, "2 calls: 2 match\n", "")
    assert "No request_fp was found" in command("audit", *files).out


@pytest.mark.parametrize(
    "arguments",
    ["", "--sent x", "--log x", "--log x --sent x -- true", "--log x --sent x --forward"],
)
def test_usage(arguments):
    assert command("audit", *arguments.split()).status == 2


def test_a_call_that_cannot_be_judged_is_never_a_pass(audit):
    masked = record(B, request_fp=None, body_altered="redacted")
    done = audit([A, masked], [A])
    assert (done.status, "neither the body" in done.err) == (2, True)


SERVICE = """
import json, os, sys, urllib.request
import samebytes

def call(prompt, wrong):
    own = {"model": "m", "messages": [{"role": "user", "content": prompt}]}
    sent = own | {"stream": True}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    headers = {"content-type": "application/json"}
    urllib.request.urlopen(urllib.request.Request(url, json.dumps(sent).encode(), headers)).read()
    logged = None if "\\ud83d" in prompt else samebytes.fingerprint(own if wrong else sent)
    return json.dumps({"request_fp": logged})
"""


def served(script, folder, *flags, upstream=None):
    program = [sys.executable, "-c", SERVICE + script]
    environment = (pointed_at(upstream) if upstream else without_providers()) | {
        "TMPDIR": str(folder)
    }
    return run("audit", *flags, "--", *program, cwd=folder, env=environment)


def test_a_command_and_its_output(tmp_path):
    script = f"""
print(call({SECRET!r}, False))
print(call({SECRET!r} + "!", True), file=sys.stderr)
print(call("\\ud83d", False))
"""
    done = served(script, tmp_path, "--jsonl")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["verdict"] for row in rows] == ["match", "mismatch", "match"]
    assert rows[1]["differences"] == [{"pointer": "/stream", "kind": "removed"}]
    assert (done.returncode, done.stderr.count("request_fp")) == (1, 3)
    assert SECRET not in done.stdout + done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_command_that_fails_is_status_2_after_its_rows(tmp_path):
    done = served("print(call('a', False)); sys.exit(3)", tmp_path)
    assert (done.returncode, done.stdout) == (2, "1 call: 1 match\n")
    assert "failed with status 3" in done.stderr


def test_forwarded_calls_are_audited(tmp_path, provider):
    done = served("print(call('a', True))", tmp_path, "--forward", upstream=provider.url)
    assert (done.returncode, len(provider.received)) == (1, 1)
    assert "/stream removed" in done.stdout


def test_only_what_this_run_wrote_to_the_log_counts(tmp_path):
    def outcome(script):
        return served(script, tmp_path, "--log", "log").stdout.splitlines()[-1]

    (tmp_path / "log").write_text(f"request_fp={STRAY}\n")
    assert outcome("print(call('a', False), file=open('log', 'a'))") == "1 call: 1 match"
    assert outcome("call('a', False)") == "1 call: 1 unlogged"
    for _ in range(2):
        assert outcome("print(call('a', False), file=open('log', 'w'))") == "1 call: 1 match"
