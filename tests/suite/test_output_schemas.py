"""Every JSON output has a schema, which describes each member of what the command prints."""

import hashlib
import json
import shutil

import click
import pytest
from samples import URL, chat, claude, command, four, lines, record, recorded, schema, user
from suite.described import SCHEMAS, departures
from support import ROOT, mistaken, run, unruly

import samebytes
from samebytes.cli import samebytes as program
from samebytes.suite.schemas import schema_violation

RELEASED = ROOT / "tests/released/1.0.0"
POLICY = "Refunds need a receipt. " * 700
MARK = {"cache_control": {"type": "ephemeral"}}
REFUSED = four(1) | {"request_fp": None, "refused": "lone-surrogate"}


def by_recipe(body):
    text = json.dumps(body, sort_keys=True, separators=(",", ":"))
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def logged_as(value, body, **members):
    return record(body, **members) | {"request_fp": value}


def cached(*messages, read=0, **members):
    usage = {
        "input_tokens": 5,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": 4000,
    }
    body = claude(*messages, **{"model": "claude-sonnet-4-5", "system": POLICY} | MARK | members)
    return record(body, usage=usage, session="s")


def with_tool(*names):
    return claude(tools=[{"name": "f", "input_schema": schema(*names)}])


def at_model(name):
    return four(1, url=f"http://localhost/v1beta/models/{name}:generateContent")


PAIRS = {
    "same": (four(1), four(1, model="r2")),
    "template": (four(1), four(2, "t2")),
    "text": (record(chat(user("a"))), record(chat(user("a\n"), seed=1))),
    "moved": (record(chat(stop=["a", "b", "c"])), record(chat(stop=["c", "a", "b"]))),
    "order": (recorded(with_tool("a", "b")), recorded(with_tool("b", "a"))),
    "seed": (record(chat(seed=2**60)), record(chat(seed=2**60 + 1))),
    "ignored": (record(chat(user="a")), record(chat(user="b"))),
    "refused": (REFUSED, REFUSED),
    "url": (at_model("a"), at_model("b")),
    "lies": (record(chat()), record(chat()) | {"body": json.dumps(chat(seed=1))}),
}
# Each has a cause that is soon found, since a search that finds none takes seconds.
WRONG = [
    record(chat()),
    logged_as(by_recipe(chat(top_p=1.0)), chat(top_p=1.0), case="recipe"),
    logged_as(samebytes.fingerprint(chat(n=2)), chat(n=2, stream=True)),
    logged_as(samebytes.fingerprint([user("a")]), chat(user("a"))),
    logged_as(samebytes.fingerprint(chat(n=3)).removeprefix("sha256:"), chat(n=3)),
    logged_as(samebytes.fingerprint({"model": "b"}), {}) | {"body": '{"model":"a","model":"b"}'},
]
FILES = {
    "wrong": lines([*WRONG, four(1), record(chat()) | {"body": "{", "body_altered": "cut"}]),
    "sent": lines({"url": URL, "body": each["body"], "case": each.get("case")} for each in WRONG),
    "logged": lines({"request_fp": each["request_fp"]} for each in WRONG),
    "twins": lines(record(chat(seed=seed), case=f"c{seed}") for seed in (1, 2)),
    "streamed": lines([WRONG[2]]),
    "one-value": lines(record(chat(), case=f"c{seed}") for seed in (1, 2)),
    "no-value": "started\n",
    "no-digest": lines([{"request_fp": "not a digest", "case": "c1"}]),
    "old": lines([*(old | {"case": case} for case, (old, _) in PAIRS.items()), four(3)]),
    "new": lines(new | {"case": case} for case, (_, new) in PAIRS.items()),
    "retried": lines(record(chat(seed=seed), case="text") for seed in (1, 2)),
    "turns": lines(
        [
            cached(user("a")),
            cached(user("a"), user("b"), read=4000),
            cached(user("a"), user("b"), user("c"), later=1),
            cached(user("a"), system="Monday. " + POLICY),
            cached(user("a"), system="Monday. " + POLICY + "\n", read=4000),
            record(chat(user("a"))),
            record(chat(user("b"))),
            four(1),
        ]
    ),
    "array": json.dumps([record(chat()), record(chat())]),
    "body": json.dumps(chat()),
    "torn": '{"a": 1}\n{"a\n',
    "prompt": '{"fragments": [{"source": "Prompt", "content": "Be kind."}], "tool_serial": "[]"}',
}
# Each run, with values that must be in its output, so that the rows stay varied.
RUNS = [
    ("verify wrong array", "match mismatch unchecked removed cut duplicate-name part"),
    ("verify --ignore /stream --show-text streamed", "excused"),
    ("audit --log logged --sent sent", "match mismatch removed case"),
    ("audit --log one-value --sent twins", "mismatch"),
    ("audit --log logged --sent body", "unsent"),
    ("audit --log no-value --sent twins", "unlogged"),
    ("audit --log no-digest --sent twins", "no_digest"),
    ("drift --show-text old new", "unpaired unchecked key-order precision from hint url_models"),
    ("drift --ignore /user old new", "ignored ignore_unchecked fingerprints_contradict_bodies"),
    ("cache --show-text turns array", "first intact broke unknown hit miss unknown_changes old"),
    ("diff --case text old new", "added trailing-newline"),
    ("diff --case text retried new", "pairs"),
    ("diff body prompt", "removed"),
    ("chain prompt", "tool_schemas"),
    ("chain prompt --previous chain.json", "changed"),
    ("fingerprint --lines torn missing", "line error"),
    ("fingerprint body", "fingerprint"),
    ("vendor copy", "current"),
    ("vendor --check vectors", "outdated"),
    ("matrix report.json", "failures"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = shutil.copytree(RELEASED, tmp_path_factory.mktemp("outputs") / "files")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def assert_described(document, name):
    assert schema_violation(document, name) is None
    assert departures(document, name) == set()


def test_every_json_flag_has_a_schema_and_a_run_here():
    context = click.Context(program)
    flags = {
        (name, flag)
        for name in program.list_commands(context)
        for parameter in program.get_command(context, name).params
        for flag in parameter.opts
        if flag in ("--json", "--jsonl")
    }
    files = {
        {"check": "report"}.get(name, name) + ("-row" if flag == "--jsonl" else "") + ".schema.json"
        for name, flag in flags
    }
    assert files - set(SCHEMAS) == set()
    run_elsewhere = {"check", "fuzz", "keys"}
    assert {name for name, _ in flags} == {line.split()[0] for line, _ in RUNS} | run_elsewhere


@pytest.mark.parametrize(("line", "words"), RUNS, ids=[line for line, _ in RUNS])
def test_a_command_s_output_is_described(folder, monkeypatch, line, words):
    monkeypatch.chdir(folder)
    name, *arguments = line.split()
    text = command(name, "--json", *arguments).out
    assert [word for word in words.split() if f'"{word}"' not in text] == []
    assert_described(json.loads(text), name)
    if f"{name}-row.schema.json" in SCHEMAS:
        rows = command(name, "--jsonl", *arguments).rows
        assert len(rows) == len(json.loads(text)["rows"])
        for row in rows:
            assert_described(row, f"{name}-row")


@pytest.mark.parametrize(
    "target",
    [
        unruly("recipe"),
        ["--op", "fingerprint", *mistaken("lower-cases")],
        ["--op", "chain", "--op", "divergence", *unruly("error", "fuzz")],
    ],
    ids=["faults", "witnesses", "chains"],
)
def test_the_output_of_fuzz_is_described(target):
    found = json.loads(run("fuzz", "--json", "--seed", 1, "--count", 20, *target).stdout)
    assert found["findings"]
    assert_described(found, "fuzz")


def test_a_report_and_its_matrix_are_described():
    only = ["--only", "numbers/whole-float", "--only", "strings/html-characters"]
    only += ["--only", "probes/request-256-kib"]
    text = run("check", "--json", *only, *mistaken("lower-cases")).stdout
    report = json.loads(text)
    assert (bool(report["witnesses"]), bool(report["probes"])) == (True, True)
    assert_described(report, "report")
    assert_described(json.loads(command("matrix", "--json", "-", stdin=text).out), "matrix")


@pytest.mark.parametrize(
    ("edit", "found"),
    [
        ({"later": 1}, "/rows/*/later"),
        (
            {"differences": [{"pointer": "", "kind": "added", "why": 1}]},
            "/rows/*/differences/*/why",
        ),
        ({"differences": [{"pointer": "", "kind": "other"}]}, "'other' is not one of"),
        ({"verdict": "unsent"}, "'unsent' is not one of"),
    ],
)
def test_a_member_too_many_or_a_wrong_one_is_noticed(edit, found):
    output = json.loads(command("verify", "--json", "-", stdin=lines([record(chat())])).out)
    output["rows"][0] |= edit
    [departure] = departures(output, "verify")
    assert found in departure
    # A reader's own validation allows what a later version adds.
    assert (schema_violation(output, "verify") is None) == found.startswith("/")
