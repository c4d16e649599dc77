"""Why a call missed the cache: from bodies and from records, with usage and without."""

import json
import sys

import pytest
from samples import assistant, command, lines, schema, user
from support import run

from samebytes.cache.causes import CAUSES
from samebytes.prompts.blocks import stored_blocks
from samebytes.providers.model_caches import cache_of

ANTHROPIC = "https://api.anthropic.com/v1/messages"
OPENAI = "https://api.openai.com/v1/chat/completions"
OPENROUTER = "https://openrouter.ai/api/v1/chat/completions"
BEDROCK = "https://bedrock-runtime.us-east-1.amazonaws.com/model/anthropic.claude-sonnet-4-5-v1%3A0"
POLICY = "Refunds need a receipt. " * 700  # about 4,000 tokens
LETTER = "My kettle leaks. " * 700  # about 3,000
MARK = {"cache_control": {"type": "ephemeral"}}
POINT = {"cachePoint": {"type": "default"}}


def text(words, **members):
    return {"type": "text", "text": words, **members}


def sonnet(*messages, read=0, wrote=4000, fresh=5, at=None, url=ANTHROPIC, **members):
    body = {"model": "claude-sonnet-4-5", "system": POLICY, "messages": list(messages), **members}
    usage = {
        "input_tokens": fresh,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": wrote,
    }
    return {"url": url, "body": body, "usage": usage, "time": at and f"2026-05-01T{at}:00Z"}


def gpt(*messages, read=0, total=4000, at=None, url=OPENAI, system=POLICY, **members):
    messages = [{"role": "system", "content": system}, *messages]
    usage = {"prompt_tokens": total, "prompt_tokens_details": {"cached_tokens": read}}
    body = {"model": "gpt-4o", "messages": messages, **members}
    return {"url": url, "body": body, "usage": usage, "time": at and f"2026-05-01T{at}:00Z"}


def routed(*messages, **members):
    return gpt(*messages, **{"url": OPENROUTER, "model": "anthropic/claude-sonnet-4.5"} | members)


def converse(question, *tools):
    specs = [{"toolSpec": {"name": name, "inputSchema": {"json": schema("q")}}} for name in tools]
    body = {"system": [{"text": POLICY}], "messages": [user([{"text": question}, POINT])]}
    usage = {"inputTokens": 5, "cacheWriteInputTokens": 4000}
    return {
        "url": f"{BEDROCK}/converse",
        "body": body | ({"toolConfig": {"tools": specs}} if tools else {}),
        "usage": usage,
    }


def steps(count):
    """So many positions, of which the last is marked."""
    return [assistant([text(f"step {n}") for n in range(count - 1)]), user([text("on", **MARK)])]


def parallel(count):
    uses = [{"type": "tool_use", "id": f"{n}", "name": "f", "input": {}} for n in range(count)]
    results = [{"type": "tool_result", "tool_use_id": f"{n}"} for n in range(count)]
    return [assistant(uses), user([*results, text("on", **MARK)])]


def as_record(entry):
    blocks = stored_blocks(entry["body"], entry["url"])
    return entry | {"request_fp": "sha256:" + "0" * 64, "body": None, "blocks": blocks}


def cache(log, *flags):
    return command("cache", *flags, "-", stdin=lines(log))


def last_row(log, *flags):
    return cache(log, "--jsonl", "--consecutive", *flags).rows[-1]


def uncounted(log):
    return [entry | {"usage": None} for entry in log]


HI, HI_MARKED, YES = user("hi"), user([text("hi", **MARK)]), assistant("yes")
HOUR = user([text("hi", cache_control={"type": "ephemeral", "ttl": "1h"})])
THOUGHT = assistant([{"type": "thinking", "thinking": "hm", **MARK}])
UNCACHED = {"wrote": 0, "fresh": 4000}
EXPLICIT = {"model": "gpt-5.6", "prompt_cache_options": {"mode": "explicit"}}
MISSES = {
    "no marker at all": (
        [sonnet(HI, **UNCACHED), sonnet(HI, YES, HI, **UNCACHED)],
        "no-breakpoint",
    ),
    "none in the earlier call": ([sonnet(HI, **UNCACHED), sonnet(HI_MARKED)], "no-breakpoint"),
    "none in this call": ([sonnet(HI_MARKED), sonnet(HI, **UNCACHED)], "no-breakpoint"),
    "explicit mode with no marker": ([gpt(HI, **EXPLICIT), gpt(HI, **EXPLICIT)], "no-breakpoint"),
    "a long turn": ([sonnet(HI_MARKED), sonnet(HI, *steps(20))], "beyond-look-back"),
    "a pause": ([sonnet(HI_MARKED, at="09:00"), sonnet(HI_MARKED, at="09:06")], "expired"),
    "a pause of over an hour": ([sonnet(HOUR, at="09:00"), sonnet(HOUR, at="10:01")], "expired"),
    "a marker on the message": (
        [routed(HI | MARK), routed(HI, YES, HI | MARK)],
        "misplaced-marker",
    ),
    "a marker on a thought": ([sonnet(HI, THOUGHT, **UNCACHED)] * 2, "misplaced-marker"),
    "a checkpoint after the question": (
        [converse("a kettle"), converse("a toaster")],
        "prefix-broke breakpoint-too-late",
    ),
    "tools in another order": ([converse("q", *"fg"), converse("q", *"gf")], "prefix-broke"),
    "a short prompt": ([gpt(HI, system="s", total=9)] * 2, "too-short"),
    "a short prompt with a marker": (
        [sonnet(HI_MARKED, system="s", wrote=0)] * 2,
        "too-short",
    ),
    "another host": ([gpt(HI), gpt(HI, url="https://llm.example/chat/completions")], "other-host"),
}


@pytest.mark.parametrize("name", MISSES)
@pytest.mark.parametrize("logged", [dict, as_record])
def test_a_miss_has_its_causes(name, logged):
    log, causes = list(map(logged, MISSES[name][0])), MISSES[name][1].split()
    row, predicted = last_row(log), last_row(uncounted(log))
    assert (row["outcome"], row["causes"], row["contradicted"]) == ("miss", causes, False)
    assert (predicted["outcome"], predicted["causes"]) == (None, causes)


FULL = {"read": 4000, "wrote": 20}
FIXED = [text(POLICY, **MARK)]
HITS = {
    "a turn of 19 positions": [sonnet(HI_MARKED), sonnet(HI, *steps(19), **FULL)],
    "30 parallel tool calls": [sonnet(HI_MARKED), sonnet(HI, *parallel(30), **FULL)],
    "a long turn with two markers": [sonnet(HI_MARKED), sonnet(HI_MARKED, *steps(40), **FULL)],
    "the automatic marker": [sonnet(HI, **MARK), sonnet(HI, YES, HI, **MARK, **FULL)],
    "a pause within the hour": [sonnet(HOUR, at="09:00"), sonnet(HOUR, at="09:59", **FULL)],
    "the entry of a third call": [
        sonnet(HI_MARKED),
        sonnet(HI, YES, HI, **UNCACHED),
        sonnet(HI, YES, HI_MARKED, **FULL),
    ],
    "a new question after the marker": [
        sonnet(user("a"), system=FIXED),
        sonnet(user("b"), system=FIXED, **FULL),
    ],
    "a marker inside the message that differs": [
        routed(user([text(LETTER, **MARK), text("a")]), system="s"),
        routed(user([text(LETTER, **MARK), text("b")]), system="s", read=3990),
    ],
    "a gateway that adds markers": [routed(HI, url="/chat/completions", read=n) for n in (0, 3990)],
    "an entry that outlived its time": [gpt(HI, at="09:00"), gpt(HI, at="09:40", read=3968)],
    "a short prompt on an unknown model": [
        routed(HI, model="other/model", system="s", total=150, read=read) for read in (0, 128)
    ],
    "a short body with a picture": [
        gpt(user([{"type": "image_url", "image_url": {"url": "u"}}]), system="s", read=read)
        for read in (0, 3968)
    ],
    "a short call before a long one": [
        gpt(HI, system="s", total=9),
        gpt(HI, YES, user(LETTER), system="s", read=3968),
    ],
}


@pytest.mark.parametrize("name", HITS)
@pytest.mark.parametrize("logged", [dict, as_record])
def test_a_hit_has_no_cause(name, logged):
    log = list(map(logged, HITS[name]))
    row = last_row(log)
    assert (row["outcome"], row["causes"], row["contradicted"]) == ("hit", [], False)
    assert last_row(uncounted(log))["causes"] == []


def test_a_partial_read_has_its_cause_and_its_loss():
    log = [
        sonnet(user([text(LETTER, **MARK)]), system=FIXED, wrote=7000),
        sonnet(user(LETTER), *steps(25), system=FIXED, read=4000, wrote=3100),
    ]
    row = last_row(log)
    assert (row["outcome"], row["causes"]) == ("partial", ["beyond-look-back"])
    assert row["lost_tokens"] == pytest.approx(3000, abs=10)
    assert last_row(uncounted(log))["causes"] == ["beyond-look-back"]


def test_only_anthropic_s_own_host_joins_parallel_tool_calls():
    def log(url):
        return [sonnet(HI_MARKED, url=url), sonnet(HI, *parallel(30), url=url)]

    assert last_row(log(ANTHROPIC))["causes"] == []
    assert last_row(log(f"{BEDROCK}/invoke"))["causes"] == ["beyond-look-back"]
    assert last_row(uncounted(log(f"{BEDROCK}/invoke")))["causes"] == []


def test_a_break_behind_the_billing_block_is_found():
    def call(stamp, answer, **usage):
        system = [text(f"x-anthropic-billing-header: cch={stamp};"), *FIXED]
        return sonnet(HI, assistant(answer), HI_MARKED, system=system, **usage)

    row = last_row([call("1", "yes"), call("2", "no", **FULL)])
    assert (row["verdict"], row["pointer"]) == ("broke", "/messages/1/content")
    assert not row["contradicted"]


def test_calls_that_follow_none_are_told_where_a_marker_belongs():
    done = cache([converse(f"order {number}") for number in range(3)])
    assert done.status == 0
    assert done.out.split("\n\n")[1].splitlines()[:4] == [
        "Largest loss: about 7,982 tokens in 2 calls, breakpoint-too-late at /system/0",
        f"  {CAUSES['breakpoint-too-late'].fix}",
        "0 of 12,015 tokens read from the cache (0%): 3 miss",
        "3 calls: 1 first, 2 new",
    ]


def test_the_largest_loss_leads_though_it_is_the_rarest():
    log = [gpt(HI, system="s", total=9)] * 5 + MISSES["a pause"][0]
    summary = json.loads(cache(log, "--json").out)["summary"]
    assert summary["losses"] == [
        {"cause": "expired", "pointer": None, "calls": 1, "tokens": 4005},
        {"cause": "too-short", "pointer": None, "calls": 4, "tokens": 36},
    ]
    assert summary["tokens"] == {"calls": 7, "input": 8055, "cached": 0}


def test_a_miss_that_nothing_explains_is_said_to_be_so():
    done = cache([gpt(HI), gpt(HI)], "--fail-on", "any")
    assert done.status == 0
    assert "  nothing in the log explains this miss\n" in done.out
    assert "Largest loss: about 4,000 tokens in 1 call, unexplained\n" in done.out


def test_a_read_past_a_break_contradicts_it_unless_a_third_call_left_it():
    old, new = (gpt(HI, system=f"{hour} o'clock. {POLICY}", read=3968) for hour in (9, 10))
    row = last_row([old, new])
    assert (row["verdict"], row["causes"], row["contradicted"]) == ("broke", [], True)
    assert not last_row([new, old, new])["contradicted"]
    late = [gpt(HI, system=f"{POLICY} {hour} o'clock.", read=3968) for hour in (9, 10)]
    assert not last_row(late)["contradicted"]


@pytest.mark.parametrize(
    ("causes", "status"), [([], 0), (["too-short"], 0), (["too-short", "expired"], 1), (["any"], 1)]
)
def test_fail_on(causes, status):
    flags = [word for cause in causes for word in ("--fail-on", cause)]
    assert cache(MISSES["a pause"][0], *flags).status == status


@pytest.mark.parametrize(("total", "causes"), [(511, ["too-short"]), (512, [])])
def test_an_unknown_model_is_too_short_only_under_every_minimum(total, causes):
    assert last_row([gpt(HI, model="novel", system="s", total=total)] * 2)["causes"] == causes


@pytest.mark.parametrize(
    ("models", "minimum"),
    [
        ("claude-opus-5 claude-fable-5-1 claude-mythos-5-2 claude-opus-5-6 claude-sonnet-6", 512),
        ("claude-sonnet-5-6 us.anthropic.claude-haiku-5-5-v1:0", 512),
        (
            "claude-opus-4-20250514 claude-opus-4-1 anthropic/claude-sonnet-4.5 claude-sonnet-5",
            1024,
        ),
        ("claude-opus-4-7 claude-3-5-haiku-20241022 gemini-2.5-flash", 2048),
        ("claude-opus-4-5@20251101 claude-haiku-4-5-20251001 gemini-3-pro-preview gemini-5", 4096),
        ("gpt-4o-mini openai/gpt-5.6 o3 gpt-5-2025-08-07 gpt-6-luna claude-opus-4-9", 1024),
        (
            "claude-3-opus-20240229 gpt-35-turbo gpt-4 gpt-oss-20b gpt-3.5-turbo gemini-2.0-flash",
            None,
        ),
    ],
)
def test_the_minimums(models, minimum):
    assert {cache_of(None, model).minimum for model in models.split()} == {minimum}


@pytest.mark.parametrize(
    ("old", "new", "causes"),
    [
        (["a"], ["a,b"], ["header-changed"]),
        ([], ["a"], ["header-changed"]),
        (["a, b"], ["b", "a"], []),
        (None, ["a"], []),  # a HAR file that was stripped of its headers
    ],
)
def test_the_beta_header_in_a_har_file(old, new, causes):
    def entry(betas):
        call = sonnet(HI_MARKED)
        pairs = [("x-api-key", f"key {betas}"), *(("Anthropic-Beta", v) for v in betas or ())]
        request = {"url": call["url"], "postData": {"text": json.dumps(call["body"])}}
        request["headers"] = [] if betas is None else [{"name": n, "value": v} for n, v in pairs]
        answer = json.dumps({"usage": call["usage"]})
        return {"request": request, "response": {"status": 200, "content": {"text": answer}}}

    row = last_row([{"log": {"entries": [entry(old), entry(new)]}}])
    assert (row["verdict"], row["outcome"], row["causes"]) == ("intact", "miss", causes)


SENDS_TWO_BETAS = """
import os, sys, urllib.request
for beta in ("beta-one", "beta-one,beta-two"):
    url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
    headers = {"anthropic-beta": beta, "content-type": "application/json"}
    request = urllib.request.Request(url, open(sys.argv[1], "rb").read(), headers)
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read()
"""


def test_the_beta_header_under_record(tmp_path):
    body, log = tmp_path / "body.json", tmp_path / "calls.jsonl"
    body.write_text(json.dumps(sonnet(HI_MARKED)["body"]))
    program = sys.executable, "-c", SENDS_TWO_BETAS, body
    assert run("record", "--keep-body", "--output", log, "--", *program).returncode == 0
    assert "beta-one" not in log.read_text()
    records = list(map(json.loads, log.read_text().splitlines()))
    for logged in (records, [record | {"body": None} for record in records]):
        row = last_row(logged)
        assert (row["outcome"], row["causes"]) == (None, ["header-changed"])


@pytest.mark.parametrize(
    "damage",
    [
        {"sizes": []},
        {"sizes": ["1", 2, 3]},
        {"marks": [{"blocks": 99, "position": 1}]},
        {"marks": 1},
        {"model": []},
    ],
)
def test_damaged_facts_are_reported(damage):
    record = as_record(sonnet(HI_MARKED))
    record["blocks"]["caching"] |= damage
    done = cache([record, record])
    assert done.status == 2
    assert "the record's blocks are damaged" in done.err
