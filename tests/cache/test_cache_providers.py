"""What particular providers and servers do to the cache, and to its counts."""

import json

import pytest
from cache.test_cache_causes import (
    BEDROCK,
    HI,
    HI_MARKED,
    LETTER,
    POINT,
    POLICY,
    YES,
    cache,
    gpt,
    last_row,
    sonnet,
    text,
)
from samples import assistant, schema, user

from samebytes.providers.response_reader import read_response
from samebytes.providers.token_counts import counts_in

BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
OWN = {"url": "http://llm.internal:8080/v1/chat/completions", "model": "qwen"}


@pytest.mark.parametrize("model", ["gpt-5.6-sol", "gpt-6-astra", "gpt-6.2-sol"])
def test_later_gpts_cache_only_up_to_a_message_s_end(model):
    def log(read=0, **members):
        return [gpt(user(f"q{n}"), model=model, read=read * n, **members) for n in range(2)]

    assert cache(log(), "--jsonl").rows[1]["causes"] == ["breakpoint-too-late"]
    marked = log(read=3990, system=[text(POLICY, **BREAKPOINT)])
    assert cache(marked, "--fail-on", "any").status == 0
    assert cache(marked, "--fail-on", "any", "--consecutive").status == 0
    growing = [gpt(HI, model=model), gpt(HI, YES, HI, model=model)]
    assert last_row(growing)["causes"] == []


def test_instructions_cannot_bear_a_breakpoint():
    usage = {"input_tokens": 4000, "input_tokens_details": {"cached_tokens": 0}}
    bodies = [{"model": "gpt-5.6", "instructions": POLICY, "input": q} for q in "ab"]
    out = cache([{"body": body, "usage": usage} for body in bodies]).out
    assert "breakpoint-too-late at /instructions" in out
    assert "send a developer message" in out


def test_a_checkpoint_after_reasoning_is_named_and_failures_are_counted():
    thought = assistant([{"reasoningContent": {"reasoningText": {"text": "hm"}}}, POINT])
    body = {"messages": [user([{"text": POLICY}]), thought, user([{"text": "go on"}])]}
    log = [{"url": f"{BEDROCK}/converse", "body": body, "status": 400}] * 2
    done = cache(log, "--json", "--fail-on", "misplaced-marker")
    summary = json.loads(done.out)["summary"]
    assert (done.status, summary["failed"], summary["causes"]) == (1, 2, {"misplaced-marker": 2})
    assert "2 calls failed" in cache(log).out


LONG_LIVED = [text(POLICY, prompt_cache_breakpoint={"mode": "explicit", "ttl": "12h"})]


@pytest.mark.parametrize(
    ("members", "at", "causes"),
    [
        ({"model": "gpt-5.6", "system": LONG_LIVED}, "11:00", []),
        ({"model": "gpt-5.6", "system": LONG_LIVED}, "21:01", ["expired"]),
        ({"model": "gpt-5.6"}, "09:31", ["expired"]),
        ({"model": "gpt-5.5"}, "09:11", []),
        ({"model": "gpt-5.5"}, "09:31", ["expired"]),
        ({"model": "gpt-4.1"}, "09:11", []),
        ({"model": "gpt-4o"}, "09:11", ["expired"]),
    ],
)
def test_lifetimes(members, at, causes):
    assert last_row([gpt(HI, at="09:00", **members), gpt(HI, at=at, **members)])["causes"] == causes


@pytest.mark.parametrize(
    ("url", "response_model", "cause"),
    [
        (
            "https://x.openai.azure.com/openai/deployments/prod/chat/completions",
            "gpt-4o",
            "too-short",
        ),
        (
            "https://bedrock-runtime.r.amazonaws.com/model/arn%3Aprofile%2Fx/converse",
            "claude-opus-4-7",
            "no-breakpoint",
        ),
    ],
)
def test_the_response_s_model_stands_in_for_an_unknown_name(url, response_model, cause):
    usage = {"prompt_tokens": 800, "prompt_tokens_details": {"cached_tokens": 0}}
    call = {"url": url, "body": {"messages": [user([{"text": LETTER}])]}, "usage": usage}
    assert last_row([call] * 2)["causes"] == []
    assert cause in last_row([call | {"response_model": response_model}] * 2)["causes"]


@pytest.mark.parametrize(
    ("usage", "written"),
    [
        ({"inputTokens": 1, "cacheReadInputTokenCount": 7, "cacheWriteInputTokenCount": 2}, 2),
        ({"prompt_tokens": 10, "cache_read_input_tokens": 7, "cache_creation_input_tokens": 2}, 2),
        ({"prompt_tokens": 10, "prompt_cache_hit_tokens": 7, "prompt_cache_miss_tokens": 3}, None),
        ({"prompt_tokens": "10", "prompt_tokens_details": {"cached_tokens": "7"}}, None),
    ],
)
def test_counts_as_others_spell_them(usage, written):
    assert counts_in(usage) == (7, written, 10)


@pytest.mark.parametrize(
    "last_chunk",
    [
        {"x_groq": {"usage": {"prompt_tokens": 10, "prompt_tokens_details": {"cached_tokens": 7}}}},
        {"timings": {"cache_n": 7, "prompt_n": 3}},
    ],
)
def test_counts_in_a_stream_s_last_chunk(last_chunk):
    response = read_response(f"data: {json.dumps(last_chunk)}\n\ndata: [DONE]\n\n")
    assert counts_in(response.usage) == (7, None, 10)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (gpt(HI, stream=True) | {"usage": None}, "include_usage"),
        (gpt(HI, **OWN) | {"usage": {"prompt_tokens": 9}}, "--enable-prompt-tokens-details"),
    ],
)
def test_a_missing_count_says_how_to_get_one(call, advice):
    assert advice in cache([call]).out


def test_a_self_hosted_server_has_no_minimum():
    row = last_row([gpt(HI, system=POLICY[:1200], total=300, **OWN)] * 2)
    assert (row["causes"], row["lost_tokens"]) == ([], 300)


OVERLOADED = 'event: error\ndata: {"type": "error", "error": {"type": "overloaded_error"}}\n\n'


@pytest.mark.parametrize(
    "failure", [{"status": 0}, {"status": 200, "content": {"text": OVERLOADED}}]
)
def test_a_call_with_no_answer_leaves_no_entry(failure):
    call = sonnet(HI_MARKED)
    request = {"url": call["url"], "postData": {"text": json.dumps(call["body"])}}
    answered = {"status": 200, "content": {"text": json.dumps({"usage": call["usage"]})}}
    entries = [{"request": request, "response": each} for each in (failure, answered)]
    row = last_row([{"log": {"entries": entries}}])
    assert (row["after_failure"], row["lost_tokens"]) == (True, 0)


def tools(*names, **members):
    about = {"description": LETTER[:2000], "parameters": schema("a"), **members}
    return [{"type": "function", "function": {"name": name, **about}} for name in names]


@pytest.mark.parametrize(
    ("system", "read", "pointer", "other"),
    [
        ("{} " + POLICY, 6, "/messages/0/content", "/tools/0"),
        (POLICY + " {}", 20, "/tools/0", "/messages/0"),  # this template has the tools first
    ],
)
def test_the_counts_say_which_difference_stopped_the_read(system, read, pointer, other):
    old = gpt(HI, system=system.format(1), tools=tools("f", "g"), **OWN)
    row = last_row([old, gpt(HI, system=system.format(2), tools=tools("g", "f"), read=read, **OWN)])
    assert row["pointer"] == pointer
    assert other in row["other_differences"]


def test_a_difference_that_the_template_leaves_out_is_passed_over():
    def call(answer, read, **members):
        messages = user(LETTER), assistant(answer + LETTER), HI
        return gpt(*messages, tools=tools("f", **members), total=10_500, read=read, **OWN)

    row = last_row([call("a", 0), call("b", 7500, strict=True)])
    assert (row["pointer"], row["other_differences"]) == ("/messages/2/content", ["/tools/0"])
    assert cache([call("a", 0), call("a", 10_499, strict=True)], "--consecutive").status == 0


PROXIED = {"url": "http://proxy.internal/v1/messages", "wrote": 0, "fresh": 5000}
REMINDED = user(LETTER), YES, {"role": "system", "content": "s"}, HI
REASONED = HI, assistant(LETTER) | {"reasoning_content": "hm"}, HI


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        (sonnet(HI_MARKED, **PROXIED), "markers-stripped"),
        (gpt(HI, tools=tools("f"), read=10, **OWN), "schemas-reordered"),
        (gpt(*REMINDED, read=4000, total=7000, **OWN), "system-turns-moved"),
        (gpt(*REASONED, read=4000, total=7000, **OWN), "reasoning-dropped"),
    ],
)
def test_what_may_lie_behind_the_client_is_only_a_hint(call, hint):
    done = cache([call, call], "--jsonl", "--fail-on", "any")
    assert (done.status, done.rows[1]["causes"], done.rows[1]["hints"]) == (0, [], [hint])
