"""Each API's table: what keeps a prefix, and how a break is named."""

import pytest

from .samples import assistant, chat, claude, command, lines, recorded, schema, user

MARK = {"cache_control": {"type": "ephemeral"}}
Q, R, S = user("q"), assistant("r"), {"role": "system", "content": "s"}
F, G, H = ({"name": name, "input_schema": schema("a", "b")} for name in "fgh")
WEB = {"type": "web_search_20250305", "name": "web_search"}


def text(words, kind="text", **members):
    return {"type": kind, "text": words, **members}


def use(arguments):
    return assistant([{"type": "tool_use", "id": "1", "name": "f", "input": arguments}])


def result(content):
    return user([{"type": "tool_result", "content": content}])


def tool(input_schema):
    return [F | {"input_schema": input_schema}]


def function(*names):
    return [{"type": "function", "function": {"name": "f", "parameters": schema(*names)}}]


def responses(items, **members):
    return {"model": "gpt", "input": items, **members}


def second_row(old, new, *flags):
    done = command("cache", "--consecutive", "--jsonl", *flags, "-", stdin=lines([old, new]))
    assert done.status == (done.rows[1]["verdict"] == "broke")
    return done.rows[1]


KEEPS = [
    (claude(Q), claude(Q, R, user("more"))),
    (claude(Q, R, Q), claude(Q)),
    (claude(Q, system="s"), claude(user([text("q", **MARK)]), system=[text("s", **MARK)])),
    (claude(Q, user("b")), claude(user([text("q"), text("b")]))),
    (claude(result("x")), claude(result([text("x", **MARK)]))),
    (claude(tools=[F]), claude(tools=[dict(reversed(F.items())) | MARK], **MARK)),
    (claude(tools=[F]), claude(tools=[G | {"defer_loading": True}, F])),
    (claude(use({"a": 1})), claude(use({"a": 1.0}))),
    (claude(max_tokens=1), claude(max_tokens=2, stream=True, thinking=None, diagnostics={})),
    (chat(S, Q), chat(S | MARK, user([text("q", prompt_cache_breakpoint={})]))),
    (chat(Q, R), chat(Q, R | {"refusal": None}, tool_choice="none", prompt_cache_retention="24h")),
    (responses("q"), responses([user([text("q", "input_text")]) | {"type": "message"}])),
    (responses([Q, R]), responses([Q, assistant([text("r", "output_text")])])),
]


@pytest.mark.parametrize(("old", "new"), KEEPS)
@pytest.mark.parametrize("logged", [dict, recorded])
def test_what_keeps_the_prefix(old, new, logged):
    row = second_row(logged(old), logged(new))
    assert (row["verdict"], row["against"], row["pointer"]) == ("intact", 1, None)
    assert "unknown_changes" not in row


# The level, the block and the kind; then what the bodies add to the pointer.
BREAKS = [
    (claude(), claude(model="claude-2"), "model /model changed", ""),
    (claude(tools=[F, G]), claude(tools=[G, F]), "tools /tools/0 moved", ""),
    (claude(tools=[F, G]), claude(tools=[F, H, G]), "tools /tools/1 added", ""),
    (claude(tools=[F, G, H]), claude(tools=[F, H]), "tools /tools/1 removed", ""),
    (claude(tools=[F], system="s"), claude(system="s"), "tools /tools/0 removed", ""),
    (
        claude(tools=[F]),
        claude(tools=tool(schema("b", "a"))),
        "tools /tools/0 key-order",
        "/input_schema/properties",
    ),
    (
        claude(tools=tool({"cache_control": 1})),
        claude(tools=tool({"cache_control": 2})),
        "tools /tools/0 changed",
        "/input_schema/cache_control",
    ),
    (claude(tools=[F]), claude(tools=[WEB, F]), "system /tools/0 added", ""),
    (claude(system="s"), claude(system="s", speed="fast"), "system /speed added", ""),
    (claude(system="s"), claude(system="s\n"), "system /system changed", ""),
    (claude(system="s"), claude(system=[text("t")]), "system /system/0 changed", "/text"),
    (
        claude(Q),
        claude(Q, user([{"type": "document", "citations": {"enabled": True}}])),
        "system /messages/1/content/0 added",
        "",
    ),
    (
        claude(Q),
        claude(Q, result([{"type": "image"}])),
        "messages /messages/1/content/0/content/0 added",
        "",
    ),
    (claude(thinking={}), claude(tool_choice={}, thinking={}), "messages /tool_choice added", ""),
    (claude(tool_choice={}, thinking={}), claude(thinking={}), "messages /tool_choice removed", ""),
    (
        claude(use({"a": 1, "b": 2})),
        claude(use({"b": 2, "a": 1})),
        "messages /messages/0/content/0 key-order",
        "/input",
    ),
    (claude(Q, R, user("b")), claude(user("b")), "messages /messages/0/content removed", ""),
    (claude(Q, R), claude(user("x"), R, Q), "messages /messages/0/content changed", ""),
    (chat(), chat(prompt_cache_key="k"), "model /prompt_cache_key added", ""),
    (
        chat(tools=function("a", "b")),
        chat(tools=function("b", "a")),
        "tools /tools/0 key-order",
        "/function/parameters/properties",
    ),
    (chat(), chat(parallel_tool_calls=False), "tools /parallel_tool_calls added", ""),
    (chat(S, Q), chat(S | {"content": "t"}, Q), "system /messages/0 changed", "/content"),
    (chat(Q, S), chat(Q, S | {"content": "t"}), "messages /messages/1 changed", "/content"),
    (responses("q"), responses("p"), "messages /input changed", ""),
    (
        responses("q", text={"format": {"schema": schema("a", "b")}}),
        responses("q", text={"format": {"schema": schema("b", "a")}}),
        "system /text/format key-order",
        "/schema/properties",
    ),
    (
        responses("q"),
        responses("q", reasoning={"effort": "low"}),
        "system /reasoning/effort added",
        "",
    ),
    (
        responses([{"type": "function_call", "arguments": '{"a": 1}'}]),
        responses([{"type": "function_call", "arguments": '{"a":1}'}]),
        "messages /input/0 changed",
        "/arguments",
    ),
    (
        responses("q", instructions="i"),
        responses("next", previous_response_id="1"),
        "system /instructions removed",
        "",
    ),
]


@pytest.mark.parametrize(("old", "new", "expected", "within"), BREAKS)
@pytest.mark.parametrize("logged", [dict, recorded])
def test_what_breaks_it(old, new, expected, within, logged):
    level, block, kind = expected.split()
    row = second_row(logged(old), logged(new))
    assert (row["verdict"], row["level"], row["kind"]) == ("broke", level, kind)
    assert row["pointer"] == (block + within if logged is dict else block)


def test_integers_that_share_a_double_are_not_the_same_prompt():
    row = second_row(claude(use({"id": 2**70})), claude(use({"id": 2**70 + 1})))
    assert (row["pointer"], row["kind"]) == ("/messages/0/content/0/input/id", "precision")


@pytest.mark.parametrize("logged", [dict, recorded])
def test_history_on_the_server_is_unknown(logged):
    new = responses("next", previous_response_id="1")
    row = second_row(logged(responses([S, Q])), logged(new))
    assert (row["verdict"], row["reason"]) == ("unknown", "held-on-server")


@pytest.mark.parametrize("logged", [dict, recorded])
def test_a_change_that_the_rules_do_not_know_is_mentioned(logged):
    new = responses("q", novelty=1, reasoning={"summary": "auto"})
    row = second_row(logged(responses("q")), logged(new))
    assert (row["verdict"], row["unknown_changes"]) == (
        "intact",
        ["/novelty", "/reasoning/summary"],
    )


@pytest.mark.parametrize(
    "entry",
    [
        {"model": "m", "prompt": "q"},
        chat(user([{"text": "a part with no type"}])),
        {"url": "https://host/v1/embeddings", "body": responses("q")},
        {"url": "https://host/v1/messages/count_tokens", "body": claude()},
    ],
)
def test_an_api_with_no_rules_is_unknown(entry):
    row = second_row(entry, entry)
    assert (row["verdict"], row["reason"]) == ("unknown", "no-rules")


def test_the_url_or_the_flag_tells_the_api():
    old, new = chat(), chat(tool_choice="none")
    assert second_row(old, new)["verdict"] == "intact"
    assert second_row(old, new, "--api", "anthropic")["verdict"] == "broke"
    logged = ({"url": "https://host/v1/messages?beta=true", "body": body} for body in (old, new))
    assert second_row(*logged)["verdict"] == "broke"


def test_the_path_stands_for_a_missing_model():
    def bedrock(path):
        body = {"anthropic_version": "1", "messages": [Q]}
        return {"url": f"https://host/model/{path}", "body": body}

    streamed = bedrock("a/invoke-with-response-stream")
    assert second_row(bedrock("a/invoke"), streamed)["verdict"] == "intact"
    assert second_row(bedrock("a/invoke"), bedrock("b/invoke"))["level"] == "model"
