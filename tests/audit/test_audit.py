import base64
import gzip
import json
import random
import sys

import pytest
from recording.gateway_rig import pointed_at, without_providers
from samples import SECRET, chat, command, har, lines, record, user
from support import run

from samebytes import fingerprint, outline_json
from samebytes.audit.service_log import ServiceLog

A, B, C = (chat(user(f"{SECRET} {letter}")) for letter in "abc")
FP = fingerprint(A)
UNKNOWN, OTHER = fingerprint("unknown"), fingerprint("other")
BASE64 = base64.b64encode(bytes.fromhex(FP[7:])).decode()
STREAM = {"stream": True}
CUT_EMOJI = json.dumps(chat(user("\ud83d")))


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


def bodiless(body, **labels):
    """Nothing is searched for such a call, which keeps a test quick."""
    return {"request_fp": fingerprint(body), **labels}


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
        ([A], [A, UNKNOWN, UNKNOWN], "match unsent"),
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
        (
            [bodiless(A, case="1"), bodiless(B, case="2")],
            [("2", UNKNOWN), ("1", OTHER)],
            [OTHER, UNKNOWN],
        ),
        ([bodiless(B), A | STREAM], [A, UNKNOWN], [UNKNOWN, FP]),
        ([bodiless(A), bodiless(B)], [UNKNOWN, OTHER], [UNKNOWN, OTHER]),
        ([bodiless(A), bodiless(A)], [UNKNOWN, OTHER], [UNKNOWN, OTHER]),
        ([bodiless(A), bodiless(A), bodiless(B)], [UNKNOWN, OTHER], [UNKNOWN, UNKNOWN, OTHER]),
        ([A, B, C], [A, A, A], [FP, FP, FP]),
    ],
    ids=["case", "explanation", "order", "repeat", "retry", "stale"],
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


def test_a_hash_of_a_body_that_has_none(audit):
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


def test_a_kind_of_mistake_cannot_be_accepted():
    done = run("audit", "--accept", "added-by-sdk", "--log", "x", "--sent", "x")
    assert done.returncode == 2
    assert "not a fault" in done.stderr
    assert "--ignore" in done.stderr


def test_the_fingerprint_of_another_call_is_named(audit):
    swapped = [case("1", A), case("2", B)], [("1", B), ("2", A)]
    assert [row["belongs_to"] for row in audit(*swapped, "--jsonl").rows] == [2, 1]
    text = audit(*swapped).out
    assert "call 1 (case 1): mismatch: this is the fingerprint of call 2\n" in text
    assert "nothing explains" not in text


def test_each_of_many_calls_is_explained(audit):
    own = [chat(user(str(number))) for number in range(300)]
    rows = audit([body | STREAM for body in own], own[::-1], "--jsonl").rows
    assert [row["logged"] for row in rows] == list(map(fingerprint, own))
    assert {tuple(row["slips"]) for row in rows} == {("added-by-sdk",)}


def test_a_body_too_large_to_search_still_gets_its_verdict(audit):
    large = chat(user("a" * 9_000_000))
    [row] = audit([large | STREAM], [large], "--jsonl").rows
    assert (row["verdict"], row["diagnosed"]) == ("mismatch", False)


def test_names_in_users_data_are_shown_only_when_asked(audit):
    def with_input(data):
        return chat(user([{"type": "tool_use", "input": data}]))

    run = [with_input({"ann@example.com": None, "n": 1})], [with_input({"n": 1})]
    assert "/messages/0/content/0/input/* removed" in audit(*run).out
    assert "ann@" not in audit(*run, "--json").out
    assert "ann@" in audit(*run, "--show-text").out


def test_outlines_are_checked_against_what_was_sent(tmp_path, monkeypatch):
    def rows(sent, outlined):
        log = [bodiless(body, outline=outline_json(json.dumps(body), "k")) for body in outlined]
        for entry in log:
            entry["request_fp"] = fingerprint(first)
        (tmp_path / "sent").write_text(lines(sent))
        arguments = ("audit", "--jsonl", "--log", "-", "--sent", tmp_path / "sent")
        return [(r["verdict"], r["outline"]) for r in command(*arguments, stdin=lines(log)).rows]

    first, second = chat(metadata={"a": "1", "b": "2"}), chat(metadata={"b": "2", "a": "1"})
    monkeypatch.delenv("SAMEBYTES_KEY", raising=False)
    assert rows([first], [first]) == [("match", "unchecked")]
    captured = bodiless(first, outline=outline_json(json.dumps(first), "k"))
    assert rows([captured], [second]) == [("mismatch", "mismatch")]
    monkeypatch.setenv("SAMEBYTES_KEY", "k")
    assert rows([first], [second]) == [("mismatch", "mismatch")]
    assert rows([first, second], [second, first]) == [("match", "match")] * 2


def test_a_log_that_is_not_text_is_refused(tmp_path):
    (tmp_path / "sent").write_text(lines([A]))
    (tmp_path / "log").write_bytes(random.Random(1).randbytes(2000))
    done = run("audit", "--log", "log", "--sent", "sent", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "log is not text" in done.stderr


def test_a_prompt_logged_as_the_value_is_not_shown(audit):
    assert "withheld" in audit([A], [SECRET]).out
    assert SECRET not in audit([A], [SECRET], "--json").out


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
    global reply
    own = {"model": "m", "messages": [{"role": "user", "content": prompt}]}
    sent = own | {"stream": True}
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    headers = {"content-type": "application/json"}
    request = urllib.request.Request(url, json.dumps(sent).encode(), headers)
    reply = urllib.request.urlopen(request).read()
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


@pytest.mark.parametrize("key", ["0123456789abcdef" * 2, "0123456789abcdef" * 4, BASE64])
def test_a_key_that_looks_like_a_digest_is_not_shown(audit, key):
    for sent, logged in ([bodiless(B)], [key]), ([B], [B, key]):
        for flags in [], ["--json"]:
            done = audit(sent, logged, *flags)
            assert (done.status, key in done.out + done.err) == (1, False)
    assert key not in command("verify", "-", stdin=lines([record("[]", request_fp=key)])).out
    assert key in audit([B], [B, key], "--show-text").out
    assert key not in "".join(audit([{"request_fp": key}], [B])[1:])


def test_a_bare_digest_is_shown_once_it_is_explained(audit):
    assert audit([A], [FP[7:]], "--jsonl").rows[0]["logged"] == FP[7:]


@pytest.mark.parametrize(
    "path",
    [
        "/v1/embeddings",
        "/v1/messages/count_tokens",
        "/v1/responses/input_tokens",
        "/v1beta/models/gemini:countTokens",
        "/v1beta/models/gemini-embedding-001:batchEmbedContents",
        "/model/amazon.titan-embed-text-v2%3A0/invoke",
    ],
)
def test_a_token_count_or_an_embedding_need_not_be_logged(audit, path):
    other = {"url": f"https://host{path}", "body": B}
    assert audit([other, A], [A]) == (0, "1 call: 1 match\n", "")
    assert audit([other, A], [A, B]) == (0, "2 calls: 2 match\n", "")
    assert audit([other, A], [A, UNKNOWN]).status == 1
    assert audit([other, A], [B], "--jsonl").verdicts == ["match", "unlogged"]
    alone = audit([other], [])
    assert (alone.status, "nothing to check" in alone.err) == (2, True)


def test_one_file_as_log_and_capture_needs_bodies(tmp_path):
    (tmp_path / "log").write_text(lines([{"request_fp": FP}]))
    done = run("audit", "--log", "log", "--sent", "./log", cwd=tmp_path)
    assert (done.returncode, "compared with itself" in done.stderr) == (2, True)
    (tmp_path / "copy").write_text(lines([{"request_fp": FP}]))
    assert command("audit", "--log", tmp_path / "log", "--sent", tmp_path / "copy").status == 2
    (tmp_path / "log").write_text(lines([record(A)]))
    assert command("audit", "--log", tmp_path / "log", "--sent", tmp_path / "log").status == 0


def test_ignoring_everything_is_no_pass(audit):
    done = run("audit", "--ignore", "/*", "--log", "x", "--sent", "x")
    assert (done.returncode, "/*" in done.stderr) == (2, True)
    done = audit([A], [{}], "--ignore", "/model", "--ignore", "/messages")
    assert (done.status, "nothing-hashed" in done.out) == (1, True)


def line(digit):
    return f"request_fp=sha256:{digit * 64}\n"


def write(name, digits, mode="w"):
    def action(folder):
        with (gzip.open if name.endswith(".gz") else open)(folder / name, mode + "t") as file:
            file.write("".join(map(line, digits)))

    return action


def append(name, digits):
    return write(name, digits, "a")


def rename(old, new):
    return lambda folder: (folder / old).rename(folder / new)


def copy(old, new):
    pack = gzip.compress if new.endswith(".gz") else bytes
    return lambda folder: (folder / new).write_bytes(pack((folder / old).read_bytes()))


LOG = "app.log"
# What the command does to app.log, which holds 1 and 2, and app.log.1, which holds 0.
RUNS = {
    "nothing": ([], ""),
    "touches": ([lambda folder: (folder / LOG).touch()], ""),
    "appends": ([append(LOG, "3")], "3"),
    "appends the same": ([append(LOG, "12")], "12"),
    "rewrites the same": ([write(LOG, "12")], "12"),
    "rewrites more": ([write(LOG, "123")], "123"),
    "rewrites less": ([write(LOG, "1")], "1"),
    "replaces": ([write("new", "12"), rename("new", LOG)], "12"),
    "rotates first": ([rename(LOG, "app.log.1"), write(LOG, "0")], "0"),
    "rotates last": ([append(LOG, "3"), rename(LOG, "app-2026-01-02.log")], "3"),
    "rotates twice": (
        [
            *(rename("app.log.1", "app.log.3"), append(LOG, "1"), rename(LOG, "app.log.2")),
            *(write(LOG, "2"), rename(LOG, "app.log.1"), write(LOG, "3")),
        ],
        "123",
    ),
    "copies and truncates": (
        [
            copy("app.log.1", "app.log.2.gz"),
            append(LOG, "3"),
            copy(LOG, "app.log.1"),
            write(LOG, "4"),
        ],
        "34",
    ),
    "writes another file": ([write("app.log.debug", "3")], ""),
}


def logged_during(actions, folder, name=LOG):
    log = ServiceLog(str(folder / name), "request_fp")
    with log.watching():
        for action in actions:
            action(folder)
    return "".join(sorted(each.value[-1] for each in log.values))


@pytest.mark.parametrize(("actions", "digits"), RUNS.values(), ids=list(RUNS))
def test_only_what_this_run_wrote_to_the_log_counts(tmp_path, actions, digits):
    watched, alone = tmp_path / "watched", tmp_path / "alone"
    for folder in watched, alone:
        folder.mkdir()
        write("app.log.1", "0")(folder)
        write(LOG, "12")(folder)
    assert logged_during(actions, watched) == digits
    for action in actions:
        action(alone)
    for path in alone.glob("*[!z]"):
        assert (watched / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize(("mode", "digits"), [("a", "3"), ("w", "123")])
def test_a_gzipped_log_of_an_earlier_run(tmp_path, mode, digits):
    write("log.gz", "12")(tmp_path)
    assert logged_during([write("log.gz", digits, mode)], tmp_path, "log.gz") == digits
    assert gzip.decompress((tmp_path / "log.gz").read_bytes()).decode() == "".join(map(line, "123"))


def test_an_earlier_run_does_not_stand_for_this_one(tmp_path):
    def outcome(script):
        return served(script, tmp_path, "--log", "log").stdout.splitlines()[-1]

    for _ in range(2):
        assert outcome("print(call('a', False), file=open('log', 'w'))") == "1 call: 1 match"
    assert outcome("call('a', False); os.utime('log')") == "1 call: 1 unlogged"
    partly = "call('a', False); print(call('b', False), file=open('log', 'a'))"
    assert outcome(partly) == "2 calls: 1 match, 1 unlogged"


def test_a_script_of_replies_is_followed(tmp_path):
    (tmp_path / "script").write_text(lines([{"text": "scripted"}]))
    done = served("print(call('a', False), reply)", tmp_path, "--replies", "script")
    assert (done.returncode, "scripted" in done.stderr) == (0, True)
