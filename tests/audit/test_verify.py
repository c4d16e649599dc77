import hashlib
import json

import pytest
from samples import SECRET, chat, command, lines, record, user

import samebytes
from samebytes.suite.schemas import schema_violation


def verify(*entries, flags=("--jsonl",)):
    text = "".join(entry if isinstance(entry, str) else lines([entry]) for entry in entries)
    return command("verify", *flags, "-", stdin=text)


def hashed(text):
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def by_json_dumps(body, **options):
    return record(body, request_fp=hashed(json.dumps(body, sort_keys=True, **options)))


def test_rows_and_exit_status():
    wrong = by_json_dumps(chat(temperature=1.0), separators=(",", ":"))
    done = verify(record(chat()), wrong, chat(), record(chat()) | {"body": None})
    assert done.status == 1
    assert [(row["call"], row["verdict"], row["faults"]) for row in done.rows] == [
        (1, "match", []),
        (2, "mismatch", ["keeps-point-zero"]),
        (3, "unchecked", []),
        (4, "unchecked", []),
    ]
    assert verify(record(chat()), chat()).status == 0


def test_the_summary_names_causes_and_the_recipe():
    wrong = by_json_dumps(chat(user(f"{SECRET} \u00e9"), temperature=1.0))
    done = verify(wrong, flags=())
    assert "keeps-point-zero (1 call): " in done.out
    assert "json.dumps(sort_keys=True)" in done.out
    assert SECRET not in done.out
    summary = json.loads(verify(wrong, flags=["--json"]).out)["summary"]
    assert summary["verdicts"] == {"match": 0, "mismatch": 1, "unchecked": 0}
    assert summary["faults"]["escapes-non-ascii"]["calls"] == 1


def test_a_malformed_hash_is_diagnosed():
    shouted = samebytes.fingerprint(chat()).removeprefix("sha256:").upper()
    [row] = verify(record(chat(), request_fp=shouted)).rows
    assert set(row["faults"]) == {"hash-without-prefix", "hash-upper-case"}
    assert row["logged"] == shouted


def test_an_object_body_is_diagnosed_as_it_is_spelled():
    body = '{"z": 1.50,  "a": [1E2, "\\u00e9"]}'
    line = f'{{"x": {{"body": 1}}, "body" : {body} , "request_fp": "{hashed(body)}"}}\n'
    assert verify(line).rows[0]["faults"] == ["hashes-raw-input"]


@pytest.mark.parametrize("as_text", [False, True])
def test_a_repeated_name_is_never_a_match(as_text):
    body, logged = '{"a":1,"a":2}', samebytes.fingerprint({"a": 2})
    [row] = verify(
        f'{{"request_fp":"{logged}","body":{json.dumps(body) if as_text else body}}}'
    ).rows
    assert (row["verdict"], row["refused"]) == ("mismatch", "duplicate-name")
    assert row["faults"] == ["last-duplicate-wins"]


def test_integers_past_64_bits_are_rounded_as_the_spec_says():
    body = {"seed": 2**70 + 1}
    assert verify(record(body) | {"body": body}).verdicts == ["match"]


@pytest.mark.parametrize("altered", ["redacted", "cut"])
def test_an_altered_body_is_no_mismatch(altered):
    done = verify(record(chat()), record(chat()) | {"body": "{", "body_altered": altered}, flags=())
    assert done.status == 0
    assert f"unchecked: the body was {altered}" in done.out


def test_nothing_to_check_is_never_a_pass():
    done = verify(chat(), flags=())
    assert (done.status, done.out) == (2, "")
    assert "nothing to check" in done.err


def test_a_body_past_our_own_limit_is_not_blamed_on_the_service():
    done = verify({"request_fp": hashed(""), "body": "[" * 300 + "]" * 300})
    assert (done.status, done.verdicts) == (2, ["unchecked"])
    assert "too-deep" in done.err


def test_a_prompt_logged_as_the_hash_is_not_shown():
    wrong = record(chat(), request_fp=SECRET)
    assert SECRET not in verify(wrong).out
    assert SECRET in verify(wrong, flags=["--show-text"]).out


def test_diagnosis_is_bounded_and_says_so():
    large = by_json_dumps(chat(user("a" * 9_000_000)))
    assert "diagnosis left out 1 of the mismatches" in verify(large, flags=()).out
    [row] = verify(large, flags=["--jsonl", "--diagnose-all"]).rows
    assert row["faults"] == ["spaces-after-separators"]


def outlined(body, of=None, key="k"):
    return record(body, outline=samebytes.outline_json(json.dumps(of or body), key))


def test_an_outline_is_checked_as_the_fingerprint_is(monkeypatch):
    monkeypatch.setenv("SAMEBYTES_KEY", "k")
    stale = outlined(chat(), of=chat(user("another prompt")))
    leaking = outlined(chat())
    leaking["outline"]["shape"]["messages"][0]["content"] = SECRET
    done = verify(outlined(chat()), stale, leaking, record(chat(), outline={"title": "its own"}))
    assert (done.status, done.verdicts) == (1, ["match", "mismatch", "mismatch", "match"])
    assert [row.get("outline") for row in done.rows] == ["match", "mismatch", "mismatch", None]
    text = verify(leaking, flags=()).out
    assert ("differs at /messages/0/content" in text, SECRET in text) == (True, False)
    document = json.loads(verify(stale, flags=["--json"]).out)
    assert schema_violation(document, "verify") is None


def test_key_order_counts_in_an_outline_only_if_the_body_is_logged_as_text(monkeypatch):
    monkeypatch.setenv("SAMEBYTES_KEY", "k")
    body = chat(metadata={"a": "1", "b": "2"})
    entry = outlined(body, of=chat(metadata={"b": "2", "a": "1"}))
    assert verify(entry, entry | {"body": body}).verdicts == ["mismatch", "match"]


def test_an_outline_under_another_key_is_neither_right_nor_wrong(monkeypatch):
    monkeypatch.delenv("SAMEBYTES_KEY", raising=False)
    done = verify(outlined(chat()), flags=())
    assert (done.status, "outline was not checked for 1 call" in done.out) == (0, True)
    monkeypatch.setenv("SAMEBYTES_KEY", "another")
    done = verify(outlined(chat()))
    assert (done.status, done.rows[0]["outline"], "key_id" in done.err) == (2, "unchecked", True)


def test_a_match_says_what_it_does_not_prove():
    assert "proves nothing about what was sent" in verify(record(chat()), flags=()).out


@pytest.mark.parametrize(("prompt", "is_likely"), [("card [REDACTED]", True), ("card 4", False)])
def test_body_altered_is_suggested_only_when_likely(prompt, is_likely):
    done = verify(record([prompt], request_fp=hashed("other")), flags=())
    assert ("body_altered" in done.out) == is_likely


def test_a_fix_is_in_the_services_language_or_in_none():
    by_python = by_json_dumps(chat(user("\u00e9"), temperature=1.0))
    fixes = [line for line in verify(by_python, flags=()).out.splitlines() if "Fix" in line]
    assert {line.partition(":")[0] for line in fixes} == {"  Fix in Python"}
    by_anyone = verify(by_json_dumps(chat()), flags=()).out
    assert ("  Fix: " in by_anyone, "Fix in" in by_anyone) == (True, False)


def test_accept_excuses_just_what_its_faults_reproduce():
    spaced, also_escaped = by_json_dumps(chat()), by_json_dumps(chat(user("\u00e9")))
    flags = ["--jsonl", "--accept", "spaces-after-separators", "--accept", "keys-unsorted"]
    done = verify(spaced, also_escaped, record(chat()), flags=flags)
    assert (done.status, done.verdicts) == (1, ["match", "mismatch", "match"])
    assert done.rows[0]["faults"] == ["spaces-after-separators"]


def test_ignore_leaves_a_member_out_of_what_is_expected():
    sent = chat(user("a") | {"name": "n"}, seed=1)
    logs = [
        record(sent, request_fp=samebytes.fingerprint(chat(user("a"), **more)))
        for more in ({"seed": 1}, {})
    ]
    right, wrong = verify(*logs, flags=["--jsonl", "--ignore", "/messages/*/name"]).rows
    assert (right["verdict"], right["excused"]) == ("match", True)
    assert wrong["expected"] == logs[0]["request_fp"]
    assert wrong["differences"] == [{"pointer": "/seed", "kind": "removed"}]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('{"x":{"a":1,"a":2}}', "duplicate-name"),
        ('{"a":NaN}', "non-finite-number"),
        ('{"a":"\\ud800"}', "lone-surrogate"),
    ],
)
def test_a_refused_body_inside_a_loggers_line_is_a_mismatch(body, code):
    line = f'{{"llm":{{"request_fp":"sha256:{"a" * 64}","body":{body}}}}}'
    done = command("verify", "--jsonl", "-", stdin=line)
    assert (done.status, json.loads(done.out)["refused"]) == (1, code)
