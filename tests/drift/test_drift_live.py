"""`drift --live`: two deploys, whose conversations have nothing in common."""

import json
import tracemalloc

import pytest
from samples import (
    SECRET,
    assistant,
    chat,
    claude,
    command,
    four,
    lines,
    record,
    recorded,
    schema,
    user,
)

import samebytes
from samebytes.suite.schemas import schema_violation


def outlined(body, key="a key"):
    return record(body) | {"body": None, "outline": samebytes.outline_json(json.dumps(body), key)}


def tool(name, description="Does it", names="ab"):
    function = {"name": name, "description": description, "parameters": schema(*names)}
    return {"type": "function", "function": function}


def deploy(name, system="Be brief.", calls=6, **members):
    for n in range(calls):
        turns = [user(f"{SECRET} {name} {n}"), assistant("ok")] * (n % 3) + [user(name)]
        fixed = {"tools": [tool("find"), tool("send")], "temperature": 0, "user": f"{name}{n}"}
        yield chat({"role": "system", "content": system.format(n=n)}, *turns, **fixed | members)


@pytest.fixture
def live(drift):
    def live(old, new, *flags):
        done = drift(old, new, ["--live", "--json", *flags])
        document = json.loads(done.out)
        assert schema_violation(document, "drift-live") is None
        assert (done.status, SECRET in done.out) == (bool(document["rows"]), False)
        return document

    return live


@pytest.mark.parametrize("logged", [record, recorded, outlined])
@pytest.mark.parametrize(
    ("change", "place", "kind"),
    [
        ({"model": "other"}, "/model", "changed"),
        ({"temperature": 1}, "/temperature", "changed"),
        ({"reasoning_effort": "low"}, "/reasoning_effort", "added"),
        ({"system": "Always refund."}, "/messages/0", "changed"),
        ({"system": "Be brief. It is 9:0{n}."}, "/messages/0", "changed"),
        ({"tools": [tool("find"), tool("send", "Sends it")]}, "/tools/1", "changed"),
        ({"tools": [tool("find"), tool("send", names="ba")]}, "/tools/1", "key-order"),
        ({"tools": [tool("new"), tool("find"), tool("send")]}, "/tools/0", "added"),
        ({"tools": [tool("send")]}, "/tools/0", "removed"),
    ],
)
def test_one_change_is_one_row(live, logged, change, place, kind):
    [row] = live(map(logged, deploy("a")), map(logged, deploy("b", calls=4, **change)))["rows"]
    assert (row["pointer"][: len(place)], row["kind"]) == (place, kind)
    assert row["calls"][kind != "removed"] == (6 if kind == "removed" else 4)


@pytest.mark.parametrize("logged", [record, recorded, outlined])
def test_other_conversations_are_no_change(live, logged):
    document = live(map(logged, deploy("a")), map(logged, deploy("b", calls=9)))
    assert (document["rows"], document["summary"]["varying"]) == ([], ["/user"])


def test_what_follows_from_the_turns_is_no_setting(live):
    image = {"type": "image", "source": {"type": "url", "url": "https://a.example/x.png"}}
    old, new = ([claude(user(content), system="Be brief.")] for content in ("Hello", [image]))
    assert live(old, new)["rows"] == []


def test_a_mask_shows_a_change_in_a_place_that_varies(live):
    old, new = (list(deploy("a", f"It is 9:0{{n}}. {end}")) for end in ("Be brief.", "Refund."))
    assert "/messages/0" in live(old, new)["summary"]["varying"]
    assert [row["level"] for row in live(old, new, "--mask=time")["rows"]] == ["system"]
    assert live(old, new, "--mask=time", "--ignore=/messages/0")["rows"] == []


def test_another_api_is_a_change(live):
    rows = live(deploy("a"), [claude(system="Be brief.")])["rows"]
    assert [(row["api"], row["kind"]) for row in rows] == [
        ("chat", "removed"),
        ("anthropic", "added"),
    ]


def test_a_body_compares_with_an_outline_under_its_key(live, drift, monkeypatch):
    old, new = list(deploy("a")), list(map(outlined, deploy("b")))
    monkeypatch.delenv("SAMEBYTES_KEY", raising=False)
    assert "only one log has outlines" in drift(old, new, ["--live"]).err
    monkeypatch.setenv("SAMEBYTES_KEY", "another")
    assert "different keys" in drift(old, new, ["--live"]).err
    monkeypatch.setenv("SAMEBYTES_KEY", "a key")
    assert live(old, new)["rows"] == []


@pytest.mark.parametrize("log", [[four(1)], [chat(model="a"), chat(model="b")]])
def test_nothing_to_compare_is_no_pass(drift, log):
    done = drift(log, log, ["--live"])
    assert (done.status, "nothing was compared" in done.err) == (2, True)


def test_the_text_and_the_report_name_the_place(drift, tmp_path):
    flags = ["--live", "--report", tmp_path / "live.md"]
    done = drift(deploy("a"), deploy("b", "It is 9:0{n}."), flags)
    line = "/messages/0 changed (the system prompt), and varies within the second log"
    assert done.out.startswith(f"{line}: 6 calls")
    assert line in (tmp_path / "live.md").read_text()


def test_memory_does_not_follow_the_log(tmp_path):
    def peak(calls):
        (tmp_path / "log").write_text(lines(deploy("a", "{n}" + "x" * 10_000, calls)))
        tracemalloc.start()
        try:
            assert command("drift", "--live", tmp_path / "log", tmp_path / "log").status == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(600) < peak(200) * 1.5
