"""Records outlive releases. The log beside this file was written by samebytes 1.0."""

import json
from pathlib import Path

import pytest
from samples import command, lines, record, user

from samebytes.prompts.blocks import stored_blocks

LOG = Path(__file__).with_name("recorded_under_rules_1.jsonl")
OLD = {entry["case"]: entry for entry in map(json.loads, LOG.read_text().splitlines())}


def old(case):
    return OLD[case] | {"body": None}


def new(case, url=None, **changes):
    body, url = json.loads(OLD[case]["body"]) | changes, url or OLD[case]["url"]
    return record(body, case=case, url=url, blocks=stored_blocks(body, url)) | {"body": None}


def second_row(*log):
    return command("cache", "--consecutive", "--jsonl", "-", stdin=lines(log)).rows[1]


@pytest.mark.parametrize("case", OLD)
def test_one_request_under_two_versions_is_no_break(case):
    exact = ("plain", "bare", "defaults", "model in the path", "text format", "chat")
    for log in ((old(case), new(case)), (new(case), old(case))):
        assert second_row(*log)["verdict"] == ("intact" if case in exact else "unknown")


@pytest.mark.parametrize(
    ("case", "changes", "pointer"),
    [
        ("plain", {"system": "t"}, "/system"),
        ("billing", {"messages": [user("other")]}, "/messages/0/content"),
        ("deferred", {"input": "other"}, "/input"),
        ("model in the path", {"url": "https://bedrock.example/model/b/invoke"}, "/model"),
    ],
)
def test_a_real_break_is_found_across_versions(case, changes, pointer):
    row = second_row(old(case), new(case, **changes))
    assert (row["verdict"], row["pointer"]) == ("broke", pointer)


@pytest.mark.parametrize(("case", "verdict"), [("defaults", "intact"), ("thread", "unknown")])
def test_what_digests_allow_is_corrected_in_old_records(case, verdict):
    assert second_row(old("bare"), old(case))["verdict"] == verdict


def test_an_old_record_is_not_taken_to_have_no_markers():
    usage = {"input_tokens": 5000, "cache_read_input_tokens": 0}
    row = second_row(*[old("plain") | {"usage": usage, "response_model": "claude"}] * 2)
    assert (row["outcome"], row["causes"]) == ("miss", [])


@pytest.mark.parametrize("case", OLD)
def test_drift_across_versions_shows_only_what_changed(case, tmp_path):
    logs = tmp_path / "old.jsonl", tmp_path / "new.jsonl"
    logs[0].write_text(lines([old(case)]))
    logs[1].write_text(lines([new(case, temperature=1)]))
    [row] = command("drift", "--jsonl", *logs).rows
    assert row["differences"] == [{"pointer": "/temperature", "kind": "added"}]
