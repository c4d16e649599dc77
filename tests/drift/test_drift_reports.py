"""What a gate says, in its output and in its reports."""

import json
from xml.etree import ElementTree

import pytest
from samples import SECRET, assistant, chat, command, four, lines, record, recorded, user


def run(instructions="Be brief.", result="shipped", logged=record):
    def call(n):
        turns = [user(f"{SECRET} {n}"), assistant("ok")] * (n % 3 + 1)
        return chat({"role": "system", "content": instructions}, *turns, user(result))

    return [logged(call(n), case=f"q{n}") for n in range(200)]


@pytest.mark.parametrize(("logged", "inner"), [(record, "/content"), (recorded, "")])
def test_one_cause_behind_many_calls_is_one_line(drift, logged, inner):
    done = drift(run(logged=logged), run("Refund.", "lost", logged), ["--strict"])
    system, turn, _, tally = done.out.splitlines()
    assert system.startswith(f"/messages/0{inner} changed")
    assert system.endswith("(the system prompt): 200 calls (q0, q1, q2, ...)")
    assert turn.startswith(f"/messages/*{inner} changed (a message")
    assert (tally, done.status) == ("200 calls: 200 request-changed", 1)


def test_two_turns_that_changed_in_one_call_are_not_told_as_one_place(drift):
    old, new = (recorded(chat(user("Hi"), assistant(text), user(text))) for text in "ab")
    assert drift([old], [new], ["--strict"]).out.startswith("/messages/* changed")


def test_a_changed_output_type_is_named_so(drift):
    formats = ({"type": "json_schema", "json_schema": {"schema": {"type": t}}} for t in "ab")
    old, new = (recorded(chat(response_format=each)) for each in formats)
    out = drift([old], [new], ["--strict", "--show-text"]).out
    assert out.startswith("/response_format changed (the output type)")
    assert "--show-text needs bodies in both logs" in out


def test_a_gate_speaks_of_the_change_and_how_to_accept_it(drift, tmp_path):
    command("drift", "--update", tmp_path / "baseline", "-", stdin=lines([chat(), chat(seed=1)]))
    stored = (tmp_path / "baseline").read_text()
    assert drift(stored, [chat(), chat(seed=1)], ()).out == "2 calls: 2 same-request\n"
    out = drift(stored, [chat(seed=2)], ()).out
    assert "/seed added: 1 call" in out
    assert "a call is no longer made: 1 call" in out
    assert "samebytes drift --update" in out
    assert "sampling" not in out
    assert "template" not in out


@pytest.fixture
def reports(drift, tmp_path):
    def reports(old, new, *flags):
        paths = [tmp_path / f"report.{suffix}" for suffix in ("md", "xml", "json")]
        done = drift(old, new, [*flags, *(f"--report={path}" for path in paths)])
        return done, *(path.read_text() if path.exists() else None for path in paths)

    return reports


def test_reports_say_what_changed_and_show_no_text(reports):
    done, markdown, junit, document = reports(run(), run("Refund."), "--json")
    assert json.loads(document) == json.loads(done.out)
    assert markdown.count("/messages/0/content changed") == 1
    assert "200 calls" in markdown
    [case] = ElementTree.fromstring(junit).iter("testcase")
    assert "the system prompt" in case.get("name")
    assert case.find("failure") is not None
    assert "Refund" not in markdown + junit + document
    assert '+ "Refund."' in reports(run(), run("Refund."), "--show-text")[1]


@pytest.mark.parametrize(
    ("new", "flags", "status", "failures", "errors"),
    [
        ([four(1)], [], 0, 0, 0),
        ([four(2, "t2")], [], 0, 0, 0),
        ([four(2, "t2")], ["--strict"], 1, 1, 0),
        (lines([four(1)]) + '{"request_fp": "sha\n', [], 2, 0, 1),
    ],
)
def test_a_report_fails_when_the_command_does(reports, new, flags, status, failures, errors):
    done, _, junit, _ = reports([four(1)], new, *flags)
    counts = ElementTree.fromstring(junit).attrib
    assert (done.status, int(counts["failures"]), int(counts["errors"])) == (
        status,
        failures,
        errors,
    )
    assert int(counts["tests"]) > 0


def test_no_report_is_left_from_an_earlier_run(reports):
    assert all(reports([four(1)], [four(1)])[1:])
    assert reports([four(1)], "")[1:] == (None, None, None)


def test_a_label_stays_text(reports):
    case = "<img src=x>|[a](b)"
    _, markdown, junit, _ = reports([four(1, case=case)], [four(2, case=case)])
    assert "<img" not in markdown
    assert case in ElementTree.fromstring(junit).find(".//failure").get("message")


def test_a_report_is_not_written_over_a_log_or_the_baseline(tmp_path):
    log, baseline = tmp_path / "log.json", tmp_path / "baseline.json"
    log.write_text(lines([four(1)]))
    assert command("drift", "--report", log, log, log).status == 2
    assert command("drift", "--update", "--report", baseline, baseline, log).status == 2
    assert log.read_text() == lines([four(1)])
