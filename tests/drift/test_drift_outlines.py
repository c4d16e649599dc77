"""Logs with an outline and no body, as a starter's hook writes them."""

import json

import pytest
from samples import SECRET, URL, chat, command, lines, places, record, recorded, schema, user

import samebytes


def outlined(body, key="a key", **members):
    whole = record(body, url=URL, **members)
    return whole | {"body": None, "outline": samebytes.outline_json(whole["body"], key)}


def agent(description="Finds an order", names="ab", **members):
    function = {"name": "find", "description": description, "parameters": schema(*names)}
    return chat(tools=[{"type": "function", "function": function}], **members)


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv("SAMEBYTES_KEY", raising=False)


@pytest.mark.parametrize(
    ("new", "verdict", "found"),
    [
        (agent(), "same-request", []),
        (dict(reversed(agent().items())), "same-request", []),
        (agent("Finds orders"), "request-changed", ["/tools/0/function/description changed"]),
        (agent(names="ba"), "key-order", ["/tools/0/function/parameters key-order"]),
        (agent(reasoning_effort="low"), "request-changed", ["/reasoning_effort added"]),
    ],
)
def test_outlines_say_where(drift, monkeypatch, new, verdict, found):
    [row] = drift([outlined(agent())], [outlined(new)], ["--jsonl", "--show-text"]).rows
    assert (row["verdict"], places(row)) == (verdict, found)
    assert "#" not in json.dumps(row)
    monkeypatch.setenv("SAMEBYTES_KEY", "a key")
    for logs in ([record(agent())], [outlined(new)]), ([outlined(agent())], [new]):
        [row] = drift(*logs).rows
        assert (row["verdict"], places(row)) == (verdict, found)


def test_an_order_that_the_model_does_not_see_is_no_change(drift):
    old, new = ([outlined(agent(metadata=dict.fromkeys(names, "x")))] for names in ("ab", "ba"))
    assert drift(old, new, ["--strict"]).status == 0


@pytest.mark.parametrize("logged", [record, recorded])
def test_without_the_key_only_fingerprints_compare_with_an_outline(drift, logged):
    [same] = drift([logged(agent())], [outlined(agent())]).rows
    [other] = drift([logged(agent())], [outlined(agent("Other"))]).rows
    assert (same["verdict"], same["key_order_checked"]) == ("same-request", False)
    assert (other["verdict"], "differences" in other) == ("request-changed", False)


def test_a_strict_gate_that_lacks_the_key_does_not_pass(drift):
    done = drift([record(agent())], [outlined(agent(names="ba"))], ["--strict"])
    assert (done.status, "SAMEBYTES_KEY" in done.err) == (2, True)


def test_outlines_under_different_keys_are_refused_and_no_change(drift, tmp_path):
    done = drift([outlined(agent())], [outlined(agent(), key="another")])
    assert (done.status, done.out, "different keys" in done.err) == (2, "", True)
    assert "different keys" in command("diff", tmp_path / "a", tmp_path / "b").err


def test_an_outline_of_other_rules_is_not_compared(drift):
    later = outlined(agent(), key="another")
    later["outline"]["rules"] = "outline/99"
    assert drift([outlined(agent())], [later]).verdicts == ["same-request"]


@pytest.mark.parametrize("damage", [{"shape": None}, {"key_id": 7}])
def test_a_damaged_outline_is_reported(drift, tmp_path, damage):
    damaged = outlined(agent())
    damaged["outline"] |= damage
    for done in drift([damaged], [damaged]), command("diff", tmp_path / "a", tmp_path / "b"):
        assert (done.status, "outline is damaged" in done.err) == (2, True)


def test_a_stub_can_be_ignored_only_whole(drift):
    old, new = ([outlined(agent(metadata={"run": run}))] for run in "12")
    [row] = drift(old, new, ["--jsonl", "--ignore=/metadata"]).rows
    assert (row["verdict"], row["ignored"]) == ("same-request", "outlines")
    [row] = drift(old, new, ["--jsonl", "--ignore=/metadata/run"]).rows
    assert (row["verdict"], row["ignore_unchecked"]) == ("request-changed", ["/metadata/run"])


def test_a_baseline_keeps_the_outline(drift, tmp_path):
    path = tmp_path / "baseline"
    for said in ("wrote", "left"):
        assert said in command("drift", "--update", path, "-", stdin=lines([outlined(agent())])).err
    [row] = drift(path.read_text(), [outlined(agent("Other"))]).rows
    assert places(row) == ["/tools/0/function/description changed"]


def test_diff_lists_the_places(tmp_path, monkeypatch):
    def diff(old, new):
        for name, call in (("a", old), ("b", new)):
            (tmp_path / name).write_text(lines([call]))
        return command("diff", "--json", tmp_path / "a", tmp_path / "b")

    old, new = agent(), agent(names="ba") | {"model": "other", "messages": [user("Hello")]}
    expected = [
        "/model changed",
        "/messages/0/content changed",
        "/tools/0/function/parameters key-order",
    ]
    assert places(json.loads(diff(outlined(old), outlined(new)).out)) == expected
    assert diff(outlined(old), outlined(old)).status == 0
    assert "set SAMEBYTES_KEY" in diff(old, outlined(new)).err
    monkeypatch.setenv("SAMEBYTES_KEY", "a key")
    done = diff(old, outlined(new))
    assert (places(json.loads(done.out)), SECRET in done.out) == (expected, False)
