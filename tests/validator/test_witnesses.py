"""Mistakes that the catalogue lacks, seen through hashes alone."""

import hashlib
import json
import subprocess

import pytest
from hypothesis import given
from strategies import json_values
from support import check, failures, mistaken, need, run

from samebytes import canonicalize_json
from samebytes.diagnosis.reading_back import read_back
from samebytes.diagnosis.shrinking import shrunk
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.suite.schemas import schema_violation
from samebytes.targets.languages import language_of

SOME = ["--op", "fingerprint", "--only", "llm-requests", "--only", "structure"]


def witnesses(mistake, *selection):
    status, report = check(*(selection or SOME), *mistaken(mistake))
    assert (status, schema_violation(report, "report")) == (1, None)
    assert [f["id"] for f in failures(report) if not (f["faults"] or "witness" in f)] == []
    return report["witnesses"]


@pytest.mark.parametrize(
    ("mistake", "only", "given", "wrote"),
    [
        ("drops-temperature", "llm-requests", '{"temperature":0}', "{}"),
        ("tabs-as-spaces", "strings", '"\\t"', '" "'),
        ("clips-strings", "strings", f'"{"a" * 1001}"', f'"{"a" * 1000}"'),
    ],
    ids=lambda value: value[:20],
)
def test_the_wrong_bytes_are_read_back(mistake, only, given, wrote):
    first, *_ = witnesses(mistake, "--op", "fingerprint", "--only", only)
    assert (first["kind"], first["input"], first["expected"]) == ("wrote", given, given)
    assert (first["wrote"], first["other"]) == (wrote, None)


def test_many_failures_share_a_few_witnesses_and_get_no_look_alike_cause():
    _, report = check("--op", "fingerprint", "--only", "numbers", *mistaken("nine-places"))
    assert report["faults"] == {}
    assert len(report["witnesses"]) <= 5 < 15 < len(failures(report))
    for witness in report["witnesses"]:
        assert json.loads(witness["wrote"]) == round(json.loads(witness["input"]), 9)


def test_the_report_leads_with_the_witness():
    lines = run("check", *SOME, *mistaken("drops-temperature")).stdout.splitlines()
    assert lines[2:4] == ["It hashed  {}", 'for        {"temperature":0}']


def test_a_refusal_is_shrunk():
    first, *_ = witnesses("refuses-temperature")
    assert (first["kind"], first["input"]) == ("refused", '{"temperature":0}')


def test_an_unknown_scheme_gets_no_pair_if_it_is_otherwise_right():
    assert {witness["kind"] for witness in witnesses("salted")} == {"wrong"}


@pytest.mark.parametrize(
    ("mistake", "kind"), [("salted-unparsed", "split"), ("salted-lossy", "collision")]
)
def test_a_pair_shows_the_mistake_under_any_scheme(mistake, kind):
    found = witnesses(mistake, *SOME)
    pairs = [(w["input"], w["other"]) for w in found if w["kind"] == kind]
    assert pairs
    for one, other in pairs:
        assert (canonicalize_json(one) == canonicalize_json(other)) == (kind == "split")


def test_state_is_told_from_a_mistake_and_traced():
    [witness] = witnesses("cached-by-length")
    assert witness["kind"] == "stateful"
    assert len(witness["after"].encode()) == len(witness["input"].encode())


def test_chains_are_shrunk():
    [witness] = witnesses("two-fragments", "--only", "chain", "--skip", "*reserved*")
    assert json.loads(witness["input"])["fragments"] == [{"source": "", "content": ""}] * 3
    text = run("check", "--only", "divergence", *mistaken("always-added")).stdout
    assert 'for          {"current":[],"previous":["a"=5feceb]}\n' in text


def test_stored_answers_are_read_back_as_they_are():
    only = ["--op", "fingerprint", "--only", "numbers/whole-float", "--only", "strings"]
    adapter = list(map(str, mistaken("drops-temperature")[1:]))
    answers = subprocess.check_output(adapter, input=run("requests", *only).stdout.encode())
    _, report = check(*only, "--answers", "-", stdin=answers)
    assert [(w["input"], w["wrote"]) for w in report["witnesses"]] == [
        ('{"temperature":1.0}', "{}")
    ]


@pytest.mark.parametrize(
    ("mistake", "notice"),
    [
        ("objects-only", "It refuses every array and every scalar."),
        ("refuses-all", "It refuses everything."),
    ],
)
def test_a_refused_type_comes_first_and_is_blamed_on_no_fault(mistake, notice):
    text = run("check", "--op", "fingerprint", "--skip", "probes", *mistaken(mistake)).stdout
    assert text.splitlines()[2].startswith(notice)
    assert "--within" in text
    assert "Fix" not in text


def test_one_vector_is_not_blamed_on_a_fault_that_further_questions_refute():
    _, report = check("--only", "key-order/integer-like-names", *mistaken("numeric-order"))
    assert "keys-unsorted" not in report["faults"]
    [failure] = failures(report)
    assert failure["faults"] or "witness" in failure


def test_a_fix_is_in_the_targets_language_or_in_none():
    target = ["--raw", "canonicalize", "--", need("jq"), "-cS", "."]
    only = ["--only", "key-order/astral-before-high-bmp"]
    assert "Fix in Python" not in run("check", *only, *target).stdout
    assert "Fix in Python" in run("check", "--language", "python", *only, *target).stdout


@pytest.mark.parametrize(
    ("command", "language"),
    [
        ("/usr/bin/php8.2 adapter.php", "PHP"),
        ("perl -MJSON::PP -e x", "Perl"),
        ("./adapter.mjs", "JavaScript"),
        ("python3 bridge.py main.go", None),
        ("bin/adapter", None),
    ],
)
def test_the_language_is_told_from_the_command(command, language):
    assert language_of(command.split()) == language


@pytest.mark.parametrize(
    ("text", "wrote"),
    [
        ('{"t":0.7}', '{"t":0.699999988079071}'),
        ("1e21", "1.0E21"),
        ('{"b":0,"a":0}', '{"b":0,"a":0}'),
        ('{"a":0,"b":0,"c":0}', '{"b":0,"c":0,"a":0}'),
        ('"\xe9"', '"\\u00E9"'),
        ('{"top_k":null}', '{"topK":null}'),
        ('{"key":"a"}', '{"key":"[REDACTED]"}'),
        ("[1.5,2]", "[1,5,2]"),
        ("[0,1.0]", "[0, 1.0]"),
        ('"\\ud800"', '"?"'),
    ],
)
def test_reading_back(text, wrote):
    assert (
        read_back(text.encode(), hashlib.sha256(wrote.encode()).hexdigest()).text == wrote.encode()
    )


@given(json_values)
def test_shrinking_keeps_the_failure_and_nothing_else(value):
    def fails(text):
        return b"needle" in text and right_outcome("canonicalize", text) is not REFUSED

    assert shrunk(json.dumps([value, {"k": [value, "a needle!"]}]).encode(), fails) == b'"needle"'
