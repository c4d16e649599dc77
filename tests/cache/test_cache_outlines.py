"""`cache` on logs that have outlines, alone or beside bodies and blocks."""

import pytest
from cache.test_cache_causes import HI, HITS, MISSES, YES, as_record, cache, gpt, last_row
from cache.test_cache_rules import BREAKS, KEEPS
from cache.test_cache_varying import as_outline
from samples import user


def outlined(*bodies):
    return [as_outline({"body": body}) for body in bodies]


@pytest.mark.parametrize(("old", "new", "expected", "within"), BREAKS)
def test_a_break_is_found_in_its_block(old, new, expected, within):
    level, block, kind = expected.split()
    row = last_row(outlined(old, new), "--show-text")
    assert (row["verdict"], row["level"], row["kind"]) == ("broke", level, kind)
    assert row["pointer"].startswith(block)
    assert (block + within).startswith(row["pointer"])
    assert "#" not in f"{row.get('old')} {row.get('new')}"


@pytest.mark.parametrize(("old", "new"), [pair for pair in KEEPS if "clear_at" not in str(pair)])
def test_what_keeps_the_prefix(old, new):
    """An outline hides the value of `clear_at`, so its default is not known for one."""
    assert last_row(outlined(old, new))["verdict"] == "intact"


@pytest.mark.parametrize("log", [*(log for log, _ in MISSES.values()), *HITS.values()])
def test_the_causes_are_those_of_the_bodies(log):
    whole, outlines = last_row(log), last_row(list(map(as_outline, log)))
    assert (outlines["outcome"], outlines["causes"]) == (whole["outcome"], whole["causes"])


FIRST, SECOND = gpt(HI), gpt(HI, YES, user("more"))


@pytest.mark.parametrize("log", [[FIRST, as_outline(SECOND)], [as_outline(FIRST), SECOND]])
def test_a_body_is_outlined_with_the_key(log, monkeypatch):
    monkeypatch.delenv("SAMEBYTES_KEY", raising=False)
    assert last_row(log)["reason"] == "other-form"
    monkeypatch.setenv("SAMEBYTES_KEY", "key")
    assert last_row(log)["verdict"] == "intact"


def test_blocks_and_an_outline_do_not_compare():
    assert last_row([as_record(FIRST), as_outline(SECOND)])["reason"] == "other-form"


def test_two_keys_are_refused():
    done = cache([as_outline(FIRST), as_outline(SECOND, "another key")], "--consecutive")
    assert done.status == 2
    assert "under another key" in done.err
