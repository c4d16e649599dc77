"""Which call `drift` takes for which, and what it keeps while it waits to know."""

import gzip
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path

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

MANY = 510  # more than are all weighed against each other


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


def test_calls_that_differ_in_key_order_keep_their_own_pairs(drift):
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
def test_new_instructions_in_every_call_are_the_only_change(drift, logged):
    old, new = ([logged(chat(system(s), user(f"q{n}"))) for n in range(MANY)] for s in "ab")
    found = {tuple(places(row)) for row in drift(old, shuffled(new)).rows}
    assert found in ({("/messages/0 changed",)}, {("/messages/0/content changed",)})


@pytest.mark.parametrize("calls", [30, MANY])
def test_changed_calls_pair_with_the_most_alike(drift, calls):
    old, new = ([chat(user(f"q{n}"), user(end)) for n in range(calls)] for end in "ab")
    in_threes = [body for start in range(0, calls, 3) for body in new[start : start + 3][::-1]]
    rows = drift(old, in_threes).rows
    assert [places(row) for row in rows] == [["/messages/1/content changed"]] * calls


@pytest.mark.parametrize(("was", "now"), [(record, record), (recorded, record)])
def test_calls_pair_past_what_is_ignored(drift, was, now):
    old, new = ([chat(user(hour), user(f"q{n}")) for n in range(MANY)] for hour in "12")
    flags = ["--strict", "--ignore", "/messages/0"]
    assert drift(map(was, old), map(now, shuffled(new)), flags).status == 0


def test_a_gzipped_pipe_still_shows_the_character(tmp_path):
    (tmp_path / "old").write_text(lines([record(chat(user("a"))), record(chat(user("bb")))]))
    piped = gzip.compress(lines([record(chat(user("bb\n"))), record(chat(user("a")))]).encode())
    [row] = changed(command("drift", "--jsonl", tmp_path / "old", "-", stdin=piped))
    assert (row["calls"], row["differences"][0]["offset"]) == ([2, 1], 2)


def test_memory_does_not_grow_with_the_bodies_in_whatever_order_they_stand(tmp_path):
    def write(name, order, end):
        with (tmp_path / name).open("w") as file:
            for n in order:
                file.write(lines([{"case": n, "body": chat(user(f"{n:03} {'x' * 10**6}{end}"))}]))
        return tmp_path / name

    old, new = write("old", range(64), ""), write("new", reversed(range(64)), "!")
    command("drift", "--help")  # so that no import is counted
    tracemalloc.start()
    try:
        done = command("drift", "--jsonl", old, new)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert [row["differences"][0]["offset"] for row in done.rows] == [10**6 + 4] * 64
    assert peak < old.stat().st_size


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's open files in /proc")
def test_no_prompt_text_reaches_a_temporary_file(tmp_path):
    """Long labels make the calls outgrow memory. The pipe stays open, so drift waits."""
    log = lines(record(chat(), template_version="v" * 10**5) for _ in range(300))
    (tmp_path / "old").write_text(log)
    arguments = [sys.executable, "-m", "samebytes", "drift", tmp_path / "old", "-"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as child:
        child.stdin.write(log.encode())
        files = Path(f"/proc/{child.pid}/fd").iterdir()
        stored = b"".join(f.read_bytes() for f in files if f.name not in "012" and f.is_file())
    assert (child.returncode, b"vvvv" in stored, SECRET.encode() in stored) == (0, True, False)
