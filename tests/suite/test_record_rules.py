"""The rules of spec/record.md that the traffic commands' own tests leave out."""

import json
import re

import httpx2
import pytest
from samples import URL, chat, command, four, lines, record, recorded
from support import ROOT, blocks

import samebytes
from samebytes.suite.schemas import schema_violation

SCHEMA = json.loads((ROOT / "spec/schemas/record.schema.json").read_bytes())


@pytest.fixture
def judge(tmp_path):
    """What verify, cache and drift each make of two records."""

    def judge(old, new):
        (tmp_path / "old").write_text(lines([old]))
        (tmp_path / "new").write_text(lines([new]))
        logs = [tmp_path / "old", tmp_path / "new"]
        return [command(name, "--jsonl", *logs) for name in ("verify", "cache", "drift")]

    return judge


def test_the_four_members_are_written_even_when_null():
    written = recorded({})
    assert [written[name] for name in SCHEMA["required"][1:]] == [None] * 3
    for name in SCHEMA["required"]:
        assert schema_violation({n: v for n, v in written.items() if n != name}, "record")


def test_the_last_model_that_a_stream_names_is_recorded():
    events = b'data: {"model": "first"}\n\ndata: {"model": "last"}\n\ndata: [DONE]\n\n'
    headers = {"content-type": "text/event-stream"}
    provider = httpx2.MockTransport(
        lambda _: httpx2.Response(200, headers=headers, content=iter([events]))
    )
    records = []
    with samebytes.Recorder(records.append).attach(httpx2.Client(transport=provider)) as client:
        client.post(URL, json=chat())
    assert [each["response_model"] for each in records] == ["last"]


@pytest.mark.parametrize(
    ("version", "verdict"),
    [(None, "request-changed"), ("", "template-changed"), ("null", "template-changed")],
)
def test_null_is_a_version_of_its_own(judge, version, verdict):
    assert judge(four(1, None), four(2, version))[-1].verdicts == [verdict]


def test_the_page_and_the_schema_take_the_same_names():
    page = (ROOT / "spec/record.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)) == set(SCHEMA["properties"])
    examples = blocks("spec/record.md", "json")
    assert [schema_violation(json.loads(example), "record") for example in examples] == [None] * 3


@pytest.mark.parametrize("more", [{"later": {"a": [1]}}, dict.fromkeys(SCHEMA["properties"])])
def test_unknown_and_null_members_change_nothing(judge, more):
    old, new = record(chat()), record(chat(seed=1))
    assert judge(more | old, more | new) == judge(old, new)


def test_a_record_with_no_fingerprint_is_unjudged_and_no_damage(judge):
    refused = recorded('{"model": "\\ud800"}')
    *others, drift = judge(record(chat()), refused)
    assert [(done.status, done.verdicts[1]) for done in others] == [
        (0, "unchecked"),
        (0, "unknown"),
    ]
    assert (drift.err, judge(refused, refused)[-1].verdicts) == ("", ["unchecked"])
