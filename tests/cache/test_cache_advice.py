"""What `cache` says of a miss that has no cause."""

from cache.test_cache_causes import MARK, POLICY, cache, sonnet, text
from samples import user


def marked(stamp="", **members):
    return sonnet(user("hi"), system=[text(stamp + POLICY, **MARK)], **members)


def test_a_start_that_differs_in_every_call_is_pointed_at():
    log = [marked(stamp) for stamp in "123"]
    assert "/system/0/text differs in 2 of 3 calls" in cache(log).out
    assert cache(log, "--consecutive").status == 1
    assert "differs in" not in cache([*log, marked("3", read=4000, wrote=0)]).out


FAILED = {"status": 529, "usage": None}


def test_a_failed_call_leaves_nothing_to_lose():
    log = [marked(at="09:00") | FAILED, marked(at="10:00")]
    row = cache(log, "--jsonl").rows[1]
    assert (row["outcome"], row["causes"], row["lost_tokens"]) == ("miss", [], 0)
    assert row["after_failure"]
    out = cache(log).out
    assert "  call 1 failed, so it left no entry to read\n" in out
    assert "explain" not in out


def test_what_a_call_before_the_failed_one_left_can_still_be_lost():
    row = cache([marked(), marked() | FAILED, marked()], "--jsonl").rows[2]
    assert "after_failure" not in row
    assert row["lost_tokens"] > 3000
