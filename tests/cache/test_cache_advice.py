"""What `cache` advises, and that following it works."""

import json

import pytest
from cache.test_cache_causes import (
    FIXED,
    HI,
    HI_MARKED,
    HOUR,
    MARK,
    MISSES,
    POLICY,
    THOUGHT,
    YES,
    cache,
    gpt,
    routed,
    sonnet,
    steps,
    text,
    uncounted,
)
from samples import assistant, user

from samebytes.cache.causes import CAUSES


def marked(stamp="", **members):
    return sonnet(user("hi"), system=[text(stamp + POLICY, **MARK)], **members)


def trailed(reminder, last_question):
    """A conversation whose calls each end in a reminder that its history does not keep."""
    return [
        sonnet(*[HI, YES] * turn, last_question, user([reminder]), system=[text(POLICY)])
        for turn in range(3)
    ]


def with_betas(*betas):
    def entry(beta):
        call = sonnet(HI_MARKED)
        request = {"url": call["url"], "postData": {"text": json.dumps(call["body"])}}
        return {"request": request | {"headers": [{"name": "anthropic-beta", "value": beta}]}}

    return [{"log": {"entries": list(map(entry, betas))}}]


def stamped(*systems):
    return [sonnet(*[HI, YES] * n, HI_MARKED, system=system) for n, system in enumerate(systems)]


# The cause, a log that has it, and that log after the advice was followed.
ADVICE = [
    ("prefix-broke", stamped(f"9:00 {POLICY}", f"9:01 {POLICY}"), stamped(POLICY, POLICY)),
    (
        "prefix-broke",
        [gpt(*[HI, YES] * n, HI, system=f"9:0{n} {POLICY}") for n in range(3)],
        [gpt(*[HI, YES] * n, HI, user(f"9:0{n}")) for n in range(3)],
    ),
    (
        "varying-prefix",
        [marked(f"9:0{n}") for n in range(3)],
        [sonnet(HI, system=[*FIXED, text(f"9:0{n}")]) for n in range(3)],
    ),
    (
        "varying-prefix",
        [gpt(HI, system=f"9:0{n} {POLICY}") for n in range(3)],
        [gpt(HI, system=f"{POLICY} 9:0{n}") for n in range(3)],
    ),
    (
        "breakpoint-too-late",
        [sonnet(user(f"q{n}"), system=[text(f"{POLICY} 9:0{n}", **MARK)]) for n in range(3)],
        [sonnet(user(f"q{n}"), system=[*FIXED, text(f"9:0{n}")]) for n in range(3)],
    ),
    ("no-breakpoint", MISSES["no marker at all"][0], stamped(FIXED, FIXED)),
    (
        "misplaced-marker",
        [sonnet(HI, THOUGHT)] * 2,
        [sonnet(HI, assistant([text("yes", **MARK)]))] * 2,
    ),
    ("misplaced-marker", [routed(HI | MARK)] * 2, [routed(HI_MARKED)] * 2),
    (
        "breakpoint-too-late",
        [sonnet(user([text(f"q{n}", **MARK)])) for n in range(3)],
        [sonnet(user(f"q{n}"), system=FIXED) for n in range(3)],
    ),
    (
        "breakpoint-too-late",
        trailed(text("Be brief.", **MARK), HI),
        trailed(text("Be brief."), HI_MARKED),
    ),
    (
        "beyond-look-back",
        MISSES["a long turn"][0],
        [sonnet(HI_MARKED), sonnet(HI_MARKED, *steps(20))],
    ),
    ("too-short", MISSES["a short prompt"][0], [gpt(HI)] * 2),
    ("expired", MISSES["a pause"][0], [sonnet(HOUR, at="09:00"), sonnet(HOUR, at="09:06")]),
    ("header-changed", with_betas("a", "b"), with_betas("a", "a")),
    ("other-host", MISSES["another host"][0], [gpt(HI)] * 2),
]


@pytest.mark.parametrize(("cause", "faulty", "mended"), ADVICE)
def test_following_the_advice_passes(cause, faulty, mended):
    """Without counts, so that the second run passes on its bodies and not on made-up hits."""
    done = cache(uncounted(faulty), "--fail-on", "any")
    largest, fix = done.out.split("\n\n")[1].splitlines()[:2]
    assert (done.status, fix.strip().startswith(CAUSES[cause].fix)) == (1, True)
    assert cause in largest
    assert cache(uncounted(mended), "--fail-on", "any").status == 0


def test_every_cause_s_advice_is_followed():
    assert {cause for cause, *_ in ADVICE} == CAUSES.keys()


def test_a_change_after_the_last_marker_is_harmless():
    log = [sonnet(HI, assistant(answer), HI, system=FIXED, read=4000, wrote=0) for answer in "ab"]
    done = cache(log, "--jsonl", "--fail-on", "any")
    assert (done.status, done.rows[1]["verdict"], done.rows[1]["harmless"]) == (0, "broke", True)


def test_the_report(tmp_path):
    log = [marked(f"9:0{n}") | {"session": f"<b>|{n}"} for n in range(2)]
    log.append(marked("9:01", read=4000, wrote=0) | {"session": "<b>|1"})
    assert cache(log, "--report", tmp_path / "cache.md").status == 0
    report = (tmp_path / "cache.md").read_text(encoding="utf-8")
    assert "4,000 of 12,015 tokens read from the cache (33%)" in report
    assert f"looks like a time | {CAUSES['varying-prefix'].fix} |" in report
    bar = "\u2588" * 15 + "\u2592" * 15
    assert f"| 2 | &lt;b&gt;\\|1 | 2 | {bar} | 4,000 | 4,005 | 5 |" in report
    assert "Refunds" not in report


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
