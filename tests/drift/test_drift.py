import json

import pytest
import yaml
from samples import (
    SECRET,
    chat,
    claude,
    command,
    four,
    lines,
    places,
    record,
    recorded,
    schema,
    user,
)
from support import ROOT

import samebytes


def with_schema(*names):
    return claude(tools=[{"name": "f", "input_schema": schema(*names)}])


@pytest.mark.parametrize(
    ("new", "verdict", "look_at", "status"),
    [
        (four(1), "same-request", "provider", 0),
        (four(1, "t2"), "same-request", "provider", 0),
        (four(2), "request-changed", "pipeline", 1),
        (four(2, "t2"), "template-changed", "template", 0),
    ],
)
def test_four_members_are_enough(drift, new, verdict, look_at, status):
    done = drift([four(1)], [new])
    assert [(r["case"], r["verdict"], r["look_at"]) for r in done.rows] == [(1, verdict, look_at)]
    assert done.status == status


def test_it_says_what_changed_at_the_provider_and_what_it_cannot_see(drift):
    out = drift([four(1), four(2)], [four(1, model="r2"), four(3)], flags=()).out
    assert "response_model went from r1 to r2" in out
    assert "cannot show whether the model saw another key order" in out
    assert "cannot show where" in out
    assert "2 cases: 1 same-request, 1 request-changed" in out


def test_cases_pair_in_any_order_and_repeats_in_order(drift):
    old = [four(1, case="x"), four(2, case="x"), four(3, case=7), four(4, case="gone")]
    new = [four(5, case="come"), four(3, custom_id="7"), four(1, case="x"), four(2, case="x")]
    done = drift(old, new)
    assert [(row["case"], row["calls"]) for row in done.rows] == [
        ("x", [1, 3]),
        ("x", [2, 4]),
        ("7", [3, 2]),
        ("gone", [4, None]),
        ("come", [None, 1]),
    ]
    assert (done.verdicts, done.status) == (["same-request"] * 3 + ["unpaired"] * 2, 1)


def test_only_the_last_attempt_counts_even_with_calls_between(drift):
    failed = {"model": None, "status": 429}
    new = [four(1, **failed), four(2), four(1, attempt=2, **failed), four(1, attempt=3)]
    assert [row["calls"] for row in drift([four(1), four(2)], new).rows] == [[1, 4], [2, 2]]


def test_a_retry_whose_first_attempt_was_not_logged_replaces_nothing(drift):
    assert drift([four(1), four(2)], [four(1), four(2, attempt=2)]).verdicts == ["same-request"] * 2


def test_a_redirect_is_not_a_second_call(drift):
    assert drift([four(1)], [four(1, status=307), four(1)]).verdicts == ["same-request"]


def test_a_torn_line_keeps_its_position(drift):
    done = drift([four(1), four(2), four(3)], lines([four(1)]) + '{"req\n' + lines([four(3)]))
    assert (done.verdicts, done.status) == (["same-request", "unpaired", "same-request"], 2)


@pytest.mark.parametrize(
    ("logged", "pointer"), [(record, "/tools/0/input_schema/properties"), (recorded, "/tools/0")]
)
def test_key_order_counts_only_where_the_model_sees_it(drift, logged, pointer):
    body = with_schema("a", "b")
    respelled = json.dumps(dict(reversed(body.items())) | {"top_p": 1.0})
    old = [logged(body), logged(body | {"top_p": 1})]
    done = drift(old, [logged(with_schema("b", "a")), logged(respelled)])
    assert (done.verdicts, done.status) == (["key-order", "same-request"], 1)
    assert places(done.rows[0]) == [f"{pointer} key-order"]
    assert done.rows[1]["key_order_checked"]


def test_a_body_that_a_cassette_kept_parsed_shows_no_key_order(drift):
    request = {"uri": "https://host/v1/messages", "parsed_body": with_schema("b", "a")}
    taped = yaml.safe_dump({"interactions": [{"request": request}]})
    [row] = drift(taped, [with_schema("b", "a")]).rows
    assert (row["verdict"], row["key_order_checked"]) == ("same-request", False)


def test_records_without_bodies_say_where(drift):
    old, new = chat(user("a"), user("b"), seed=1), chat(user("x"), user("a"), user("b"), seed=2)
    [row] = drift([recorded(old)], [recorded(new)]).rows
    assert places(row) == ["/messages/0 added", "/seed changed"]


def test_blocks_of_other_rules_are_not_compared(drift):
    new = recorded(with_schema("b", "a"))
    new["blocks"]["rules"] = "anthropic/99"
    [row] = drift([recorded(with_schema("a", "b"))], [new]).rows
    assert (row["verdict"], row["key_order_checked"]) == ("same-request", False)


@pytest.mark.parametrize("logged", [record, recorded])
def test_seeds_that_share_a_fingerprint_are_a_change(drift, logged):
    old, new = (logged(json.dumps(chat(seed=seed))) for seed in (2**53, 2**53 + 1))
    done = drift([old], [new])
    assert (done.verdicts, done.status) == (["request-changed"], 1)
    assert places(done.rows[0]) == ["/seed precision"]
    assert drift([old], [new], ["--ignore=/seed"]).status == 0


@pytest.mark.parametrize(
    "junk", ["undefined", "", False, "[REDACTED]", "sha256:undefined", "0" * 64]
)
def test_what_is_no_hash_is_never_the_same_request(drift, tmp_path, junk):
    log = [four(1) | {"request_fp": junk}]
    done = drift(log, log)
    assert (done.status, "same-request" in done.out) == (2, False)
    assert "request_fp is not a hash" in done.err
    assert command("drift", "--update", tmp_path / "new", tmp_path / "a").status == 2
    assert not (tmp_path / "new").exists()

    assert drift([log[0] | {"body": chat()}], [record(chat())]).status == 0
    assert command("drift", "--update", tmp_path / "new", tmp_path / "a").status == 0
    stored = json.loads((tmp_path / "new").read_text())
    assert stored["request_fp"] == samebytes.fingerprint(chat())


@pytest.mark.parametrize("spelled", ["ab12" * 16, "AB12" * 4, "sha256-" + "qW9z" * 10 + "abc="])
def test_a_hash_may_be_spelled_in_a_service_s_own_way(drift, spelled):
    log = [four(1) | {"request_fp": spelled}]
    assert drift(log, log).status == 0


@pytest.mark.parametrize("model", ["r1", None])
def test_a_retry_hides_no_other_call_of_its_case(drift, model):
    old, new = ([four(n, model=model, case="x"), four(3, case="x", attempt=2)] for n in (1, 2))
    done = drift(old, new)
    assert (done.verdicts, done.status) == (["request-changed", "same-request"], 1)


@pytest.mark.parametrize("logged", [record, recorded])
def test_a_retry_may_differ_in_what_is_ignored(drift, logged):
    first, failed, retry = (logged(chat(seed=seed)) for seed in range(3))
    new = [failed | {"status": 429}, retry | {"attempt": 2}]
    assert drift([first], new, ["--strict", "--ignore=/seed"]).status == 0


@pytest.mark.parametrize("name", ["ann@example.com", "Ann", "5550100"])
@pytest.mark.parametrize(
    "holding",
    [
        lambda data: claude(user([{"type": "tool_use", "name": "f", "input": {"to": data}}])),
        lambda data: {"contents": [{"parts": [{"functionResponse": {"response": data}}]}]},
        lambda data: chat(metadata=data),
    ],
)
def test_names_inside_data_are_shown_only_on_request(drift, name, holding):
    logs = [holding({name: 1})], [holding({name: 2})]
    for form in ([], ["--json"]):
        assert name not in drift(*logs, flags=form).out
        assert "/*" in drift(*logs, flags=form).out
        assert name in drift(*logs, flags=[*form, "--show-text"]).out


def test_a_wrong_logged_hash_does_not_hide_a_change(drift):
    [row] = drift([four(1, body=chat(user("a")))], [four(1, body=chat(user("b")))]).rows
    assert (row["verdict"], row["fingerprints_contradict_bodies"]) == ("request-changed", True)


def test_a_redacted_body_is_not_evidence(drift):
    masked = record(chat()) | {"body": "{}", "body_altered": "redacted"}
    assert drift([record(chat())], [masked]).verdicts == ["same-request"]


@pytest.mark.parametrize("form", [[], ["--json"], ["--jsonl"]])
def test_text_is_shown_only_on_request(drift, form):
    logs = [chat()], [chat(user(SECRET + "\n"))]
    assert SECRET not in drift(*logs, flags=form).out
    assert SECRET in drift(*logs, flags=[*form, "--show-text"]).out


@pytest.mark.parametrize(("version", "look_at"), [("t1", "pipeline"), ("t2", "template")])
def test_a_reordered_schema_is_blamed_on_the_template_if_that_changed(drift, version, look_at):
    old = record(with_schema("a", "b")) | {"template_version": "t1"}
    new = record(with_schema("b", "a")) | {"template_version": version}
    done = drift([old], [new])
    assert (done.verdicts, done.rows[0]["look_at"], done.status) == (["key-order"], look_at, 1)


@pytest.mark.parametrize(("version", "warned"), [(None, True), ("t2", False)])
def test_a_forgotten_label_excuses_no_change(drift, version, warned):
    done = drift([four(1)], [four(2, version)], flags=())
    assert ("only one run names its template" in done.out) == warned
    assert done.status == warned


@pytest.mark.parametrize("extra", [{}, {"seed": 1}])
def test_records_of_1_0_compare_with_today_s(drift, extra):
    log = (ROOT / "tests/released/1.0.0/with-bodies.jsonl").read_text(encoding="utf-8")
    old, new = [json.loads(line) for line in log.splitlines()], []
    recorder = samebytes.Recorder(new.append)
    for stored in old:
        with recorder.labels(case=stored["case"], template_version=stored["template_version"]):
            recorder.record(json.loads(stored.pop("body")) | extra, url=stored["url"])
    assert all(a["blocks"]["rules"] != b["blocks"]["rules"] for a, b in zip(old, new, strict=True))
    rows = drift(old, new).rows
    assert list(map(places, rows)) == [["/seed added"] if extra else []] * len(old)
    assert all(row.get("key_order_checked", extra) for row in rows)
