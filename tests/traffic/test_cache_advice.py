"""What `cache` says of a miss that has no cause."""

from .samples import user
from .test_cache_causes import MARK, POLICY, cache, sonnet, text


def marked(stamp="", **members):
    return sonnet(user("hi"), system=[text(stamp + POLICY, **MARK)], **members)


def test_a_start_that_differs_in_every_call_is_pointed_at():
    log = [marked(stamp) for stamp in "123"]
    assert "/system/0/text differs in 2 of 3 calls" in cache(log).out
    assert cache(log, "--consecutive").status == 1
    assert "differs in" not in cache([*log, marked("3", read=4000, wrote=0)]).out
