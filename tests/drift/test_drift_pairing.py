"""Which call `drift` takes for which, and what it keeps while it waits to know."""

import gzip
import random
import sqlite3
import tracemalloc

import pytest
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

from samebytes.drift import pairing
from samebytes.drift.shelf import Shelf
from samebytes.logs.call import Call
from samebytes.logs.reader import Reader


def shuffled(items):
    return random.Random(1).sample(items, len(items))


def system(text):
    return {"role": "system", "content": text}


def changed(done):
    return [row for row in done.rows if row["verdict"] != "same-request"]


@pytest.mark.parametrize("labels", [{}, {"case": "x"}])
def test_concurrent_calls_pair_by_fingerprint(drift, labels):
    run = [four(digit, **labels) for digit in range(1, 6)]
    done = drift(run, run[::-1], ["--jsonl", "--strict"])
    assert [row["calls"] for row in done.rows] == [[n, 6 - n] for n in range(1, 6)]
    assert done.status == 0


def test_a_call_that_came_or_went_shifts_no_other(drift):
    done = drift([four(1), four(2), four(2), four(3)], [four(1), four(2), four(3)])
    assert [(row["verdict"], row["calls"]) for row in changed(done)] == [("unpaired", [3, None])]


def test_equal_requests_do_not_pair_across_cases(drift):
    done = drift([four(1, case="x"), four(2, case="y")], [four(2, case="x"), four(1, case="y")])
    assert done.verdicts == ["request-changed"] * 2


def test_cases_in_one_log_alone_are_no_hindrance(drift):
    assert drift([four(1, case="x"), four(2, case="y")], [four(2), four(1)]).status == 0


def test_twins_that_differ_in_key_order_keep_their_own_pairs(drift):
    run = [
        recorded(claude(tools=[{"name": "f", "input_schema": schema(*n)}])) for n in ("ab", "ba")
    ]
    assert drift(run, run[::-1]).verdicts == ["same-request"] * 2


def test_with_nothing_to_choose_by_calls_pair_in_order(drift):
    done = drift([four(1), four(2), four(3)], [four(4), four(5), four(6)])
    assert [row["calls"] for row in done.rows] == [[1, 1], [2, 2], [3, 3]]


def test_a_torn_line_keeps_changed_calls_in_their_places(drift):
    done = drift([four(1), four(2), four(3)], lines([four(4)]) + '{"req\n' + lines([four(6)]))
    assert [row["calls"] for row in done.rows] == [[1, 1], [2, None], [3, 2]]


@pytest.mark.parametrize("logged", [record, recorded])
def test_new_instructions_in_every_call_are_the_only_change(drift, monkeypatch, logged):
    monkeypatch.setattr(pairing, "_ALL_WEIGHED", 2)
    monkeypatch.setattr(pairing, "_NEARBY", 2)
    old, new = ([logged(chat(system(s), user(f"q{n}"))) for n in range(20)] for s in "ab")
    found = {tuple(places(row)) for row in drift(old, shuffled(new)).rows}
    assert found in ({("/messages/0 changed",)}, {("/messages/0/content changed",)})


@pytest.mark.parametrize("all_weighed", [500, 5])
def test_changed_calls_pair_with_the_most_alike(drift, monkeypatch, all_weighed):
    monkeypatch.setattr(pairing, "_ALL_WEIGHED", all_weighed)
    monkeypatch.setattr(pairing, "_NEARBY", 8)
    old, new = ([chat(user(f"q{n}"), user(end)) for n in range(30)] for end in "ab")
    in_threes = [body for start in range(0, 30, 3) for body in new[start : start + 3][::-1]]
    rows = drift(old, in_threes).rows
    assert [places(row) for row in rows] == [["/messages/1/content changed"]] * 30


@pytest.mark.parametrize(("was", "now"), [(record, record), (recorded, record)])
def test_calls_pair_past_what_is_ignored(drift, monkeypatch, was, now):
    monkeypatch.setattr(pairing, "_ALL_WEIGHED", 2)
    monkeypatch.setattr(pairing, "_NEARBY", 2)
    old, new = ([chat(user(time), user(f"q{n}")) for n in range(20)] for time in "12")
    flags = ["--strict", "--ignore", "/messages/0"]
    assert drift(map(was, old), map(now, shuffled(new)), flags).status == 0


def test_a_gzipped_pipe_still_shows_where_and_memory_stays_flat(tmp_path):
    filler = random.Random(1).randbytes(50_000).hex()
    bodies = [chat(user(f"{n} {filler}")) for n in range(80)]
    (tmp_path / "old").write_text(lines(map(record, bodies)))
    bodies[7] = chat(user(f"7 {filler}\n"))
    piped = gzip.compress(lines(map(record, bodies[::-1])).encode(), 0)
    command("drift", "--help")  # so that no import is counted
    tracemalloc.start()
    try:
        done = command("drift", "--jsonl", tmp_path / "old", "-", stdin=piped)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    [row] = changed(done)
    assert (row["calls"], row["differences"][0]["offset"]) == ([8, 73], 100_002)
    assert peak < len(piped) * 0.75


def test_nothing_on_the_shelf_can_be_read_from_its_file(tmp_path):
    database = sqlite3.connect(tmp_path / "shelf")
    shelf = Shelf(database)
    body = chat(user(SECRET * 60_000))
    pairing.shelve(shelf, 0, [Call(body=body, case=SECRET)], Reader(print))
    [(case, call, _)] = shelf.pairs()
    assert (case, call.body) == (SECRET, body)
    database.commit()
    database.close()
    stored = (tmp_path / "shelf").read_bytes()
    assert len(stored) > len(SECRET) * 60_000
    assert b"patient" not in stored
