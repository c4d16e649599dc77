"""`--mask`, and the options that a baseline remembers."""

import json

import pytest
from samples import SECRET, chat, command, lines, places, record, recorded, schema, user


def asked(text, **members):
    return record(chat(user(f"{SECRET}, as of {text}."), **members))


@pytest.mark.parametrize(
    ("masks", "old", "new"),
    [
        (["uuid"], "0b9f6c1e-52d1-4f0a-9c3e-7d1f2a3b4c5d", "F47AC10B-58CC-4372-A567-0E02B2C3D479"),
        (["date"], "2026-01-05", "2027-11-30"),
        (["date"], "1/5/2026", "11/30/2027"),
        (["date"], "Monday, January 5, 2026", "Tuesday, November 30th, 2027"),
        (["date"], "Wed, 5 Jan 2026", "Thu, 30 Sept 2027"),
        (["time"], "9:05 AM", "11:59\u202fpm"),
        (["date", "time"], "2026-01-05T09:05:00.123456+01:00", "2027-11-30T23:59:01Z"),
        (["time", "date"], "2026-01-05 09:05:00", "2027-11-30 23:59:01.5"),
        ([r"order-\d+"], "order-7", "order-1234"),
    ],
)
def test_a_mask_hides_what_it_matches_and_nothing_else(drift, masks, old, new):
    flags = ["--strict", *(f"--mask={mask}" for mask in masks)]
    assert drift([asked(old)], [asked(new)]).status == 1
    assert drift([asked(old)], [asked(new)], flags).status == 0
    assert drift([asked(old)], [asked(f"{new}. Always refund")], flags).status == 1


def test_a_mask_hides_no_change_of_model(drift):
    old, new = ([chat(model=f"gpt-4o-{date}")] for date in ("2024-08-06", "2024-11-20"))
    assert list(map(places, drift(old, new, ["--jsonl", "--mask=date"]).rows)) == [
        ["/model changed"]
    ]


def test_a_mask_hides_no_reordered_schema(drift):
    old, new = (
        asked(time, tools=[{"type": "function", "function": {"parameters": schema(*names)}}])
        for time, names in (("9:00", "ab"), ("9:05", "ba"))
    )
    assert drift([old], [new], ["--jsonl", "--mask=time"]).verdicts == ["key-order"]


@pytest.mark.parametrize("mask", ["(", ".*", "(?s).+", r"\w+", r"\d*", ""])
def test_a_mask_that_is_broken_or_hides_everything_is_refused(drift, mask):
    done = drift([chat()], [chat()], ["--mask", mask])
    assert (done.status, done.out, "--mask" in done.err) == (2, "", True)


def test_a_mask_needs_bodies_but_not_of_an_earlier_run(drift):
    done = drift([chat()], [recorded(chat())], ["--mask=date"])
    assert (done.status, done.out, "--mask needs bodies" in done.err) == (2, "", True)
    runs = [recorded(chat()) | {"run": "a-1"}, record(chat(), run="a-2")]
    assert drift([chat()], runs, ["--mask=date"]).status == 0


@pytest.fixture
def update(tmp_path):
    def update(log, *flags):
        path = tmp_path / "baseline"
        assert command("drift", "--update", *flags, path, "-", stdin=lines(log)).status == 0
        return path.read_text()

    return update


@pytest.mark.parametrize("keep", [[], ["--keep-body"]])
def test_a_baseline_remembers_its_options(update, drift, tmp_path, keep):
    def run(day, end=""):
        url = f"https://host{day}.example/v1/chat/completions"
        return [asked(f"2026-01-0{day}{end}", seed=day) | {"url": url}]

    stored = update(run(1), "--mask=date", "--ignore=/seed", "--ignore-url", *keep)
    assert (SECRET in stored, "2026" in stored) == (bool(keep), False)
    assert update(run(2), *keep) == stored

    done = drift(stored, run(3), ["--strict"])
    assert done.status == 0
    assert "Compared with --ignore /seed --mask date --ignore-url" in done.out
    assert command("drift", "--strict", "-", tmp_path / "b", stdin=stored).status == 0
    [row] = drift(stored, run(3, ". Always refund")).rows
    assert [place.startswith("/messages/0") for place in places(row)] == [True]


def test_two_runs_give_the_same_baseline_under_a_mask(update, tmp_path):
    first = update([asked("9:00")], "--mask=time")
    (tmp_path / "baseline").unlink()
    assert update([asked("10:30")], "--mask=time") == first


def test_a_baseline_without_bodies_takes_a_new_mask_by_an_update(update, drift):
    stored = update([asked("2026-01-01 9:00")], "--mask=date")
    assert "--update" in drift(stored, [asked("2026-01-02 9:05")], ["--mask=time"]).err
    stored = update([asked("2026-01-02 9:05")], "--mask=time")
    assert drift(stored, [asked("2026-01-03 9:10")], ["--strict"]).status == 0


@pytest.mark.parametrize("options", [{"mask": "date"}, {"mask": [".*"]}, {"ignore": ["/*"]}])
def test_a_baseline_s_options_are_checked_too(update, drift, options):
    edited = json.loads(update([chat()])) | {"baseline": options}
    assert drift([edited], [chat()]).status == 2


def test_a_mask_that_matches_nothing_is_told(drift):
    log = [asked("2026-01-05")]
    done = drift(log, log, ["--mask", "number", "--mask", "date"])
    assert "--mask number matched nothing" in done.err
    assert "--mask date" not in done.err
