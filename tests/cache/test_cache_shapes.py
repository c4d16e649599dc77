"""Bodies of every API, with any part replaced by something else."""

import json
import random

import pytest
from samples import command, lines, record, schema

from samebytes import outline_json
from samebytes.prompts.blocks import stored_blocks
from samebytes.values.pointers import existing_part

MARK = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
TEXT = {"type": "text", "text": "t", **MARK}
POINT = {"cachePoint": {"type": "default", "ttl": "1h"}}
FUNCTION = {"type": "function", "name": "f", "parameters": schema("a"), "defer_loading": True}
BODIES = {
    "/v1/messages": {
        "model": "claude",
        "tools": [{"name": "f", "input_schema": schema("a"), **MARK}],
        "system": [TEXT],
        "output_config": {"effort": "high", "format": {}},
        "messages": [
            {"role": "user", "content": [{"type": "tool_result", "content": [TEXT]}], **MARK},
            {"role": "system", "content": "s", "clear_at": "next_user_message"},
        ],
        **MARK,
    },
    "/v1/chat/completions": {
        "model": "claude",
        "tools": [{"function": FUNCTION, "defer_loading": True}],
        "messages": [{"role": "user", "content": [TEXT, TEXT], **MARK}],
        "prompt_cache_options": {"mode": "explicit", "ttl": "30m"},
    },
    "/v1/responses": {
        "model": "gpt-5.6",
        "tools": [{"type": "namespace", "tools": [FUNCTION]}],
        "text": {"format": {"type": "text"}},
        "input": [{"type": "function_call_output", "output": [TEXT]}],
    },
    "/v1/models/gemini-3:generateContent": {
        "tools": [{"function_declarations": [FUNCTION]}, {"googleSearch": {}}],
        "system_instruction": {"parts": [{"text": "s"}]},
        "contents": [{"role": "model", "parts": [{"function_call": {"args": {"a": 1}}}]}],
        "generationConfig": {"top_p": 1, "responseSchema": schema("a")},
    },
    "/model/claude/converse": {
        "toolConfig": {"tools": [{"toolSpec": {"inputSchema": {"json": {}}}}, POINT]},
        "system": [POINT, {"text": "s"}],
        "messages": [{"role": "user", "content": [{"toolResult": {"content": []}}, POINT]}],
    },
}
OTHERS = [None, "", "x", 0, 7, True, [], {}, [[]], [None], ["x"], [{}], {"a/b": []}, TEXT]


def disturbed(value, rng):
    if rng.random() < 0.06:
        return rng.choice(OTHERS)
    if isinstance(value, dict):
        return {name: disturbed(item, rng) for name, item in value.items() if rng.random() > 0.04}
    return [disturbed(item, rng) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("path", BODIES)
def test_any_shape_is_judged_alike_from_its_body_and_its_record(path):
    rng, url = random.Random(path), f"https://openrouter.ai{path}"
    log = []
    for _ in range(300):
        body = disturbed(BODIES[path], rng)
        counts = {"input_tokens": 5000, "cache_read_input_tokens": rng.choice([0, 0, 900])}
        if isinstance(body, dict):
            log.append({"url": url, "body": body, "usage": disturbed(counts, rng)})
    records = [
        entry | {"request_fp": "f", "body": None, "blocks": stored_blocks(entry["body"], url)}
        for entry in log
    ]
    flags = "--jsonl", "--consecutive", "--show-text"
    whole, digests = (command("cache", *flags, "-", stdin=lines(each)) for each in (log, records))
    assert (whole.err, digests.err) == ("", "")
    assert whole.verdicts == digests.verdicts
    for row, entry in zip(whole.rows, log, strict=True):
        if row["kind"] == "added" and row["level"] != "model":
            assert existing_part(entry["body"], row["pointer"]), json.dumps(entry["body"])


@pytest.mark.parametrize("path", BODIES)
def test_any_shape_is_judged_on_a_self_hosted_server_and_from_its_outline(path):
    """With no session, and with text long enough to look for a stretch that varies."""
    rng, log = random.Random(path), []
    for _ in range(100):
        body = json.dumps(disturbed(BODIES[path], rng)).replace(
            '"t"', f'"{rng.random()}{"t" * 2000}"'
        )
        usage = {"prompt_tokens": 5000, "cache_read_input_tokens": rng.choice([0, 900, 4990])}
        if body.startswith("{"):
            log.append(
                {"url": f"http://llm{path}", "body": body.replace("claude", "m"), "usage": usage}
            )
    outlines = [
        entry | record(entry["body"]) | {"body": None, "outline": outline_json(entry["body"], "k")}
        for entry in log
    ]
    for each in (log, outlines):
        done = command("cache", "--jsonl", "--show-text", "-", stdin=lines(each))
        assert (done.err, len(done.rows)) == ("", len(log))
        assert all(0 <= row["lost_tokens"] <= 5000 for row in done.rows)
