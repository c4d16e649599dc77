"""Each API's table: what keeps a prefix, and how a break is named."""

import pytest
from samples import assistant, chat, claude, command, lines, recorded, schema, user

MARK = {"cache_control": {"type": "ephemeral"}}
Q, R, S = user("q"), assistant("r"), {"role": "system", "content": "s"}
POINT = {"cachePoint": {"type": "default"}}
SNAKE = {"member": "function_declarations", "holder": "parameters_json_schema"}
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


def deferred(description="d", *names):
    members = {"description": description, "parameters": schema(*names), "defer_loading": True}
    return {"type": "function", "name": "f", **members}


def namespace(*tools):
    return [{"type": "namespace", "name": "n", "description": "d", "tools": list(tools)}]


def billed(stamp):
    return claude(system=[text(f"x-anthropic-billing-header: cch={stamp};"), text("s")])


def gemini(*parts, **members):
    return {"contents": [{"role": "user", "parts": list(parts or [{"text": "q"}])}], **members}


def declared(*names, member="functionDeclarations", holder="parametersJsonSchema"):
    return [{member: [{"name": "f", holder: schema(*names)}]}]


def converse(*content, **members):
    return {"messages": [user(list(content or [{"text": "q"}]))], **members}


def specs(*names, after=()):
    return {"tools": [{"toolSpec": {"name": "f", "inputSchema": {"json": schema(*names)}}}, *after]}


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
    (billed(1), billed(2)),
    (billed(1), claude(system="s")),
    (claude(), claude(output_config={"effort": "high"}, speed="standard", service_tier="auto")),
    (claude(output_config={}), claude(thread={"type": "create"})),
    (claude(output_config={"format": {}}), claude(output_config={"format": {}, "effort": "high"})),
    (
        claude(model="claude-opus-5-5"),
        claude(model="claude-opus-5-5", output_config={"effort": "medium"}),
    ),
    (claude(Q, S), claude(Q, S | {"clear_at": "never"})),
    (responses("q"), responses("q", service_tier="auto", text={"format": {"type": "text"}})),
    (responses("q", tools=[deferred("d", "a")]), responses("q", tools=[deferred("d", "b")])),
    (
        responses("q", tools=namespace(deferred("a"))),
        responses("q", tools=namespace(deferred("b"))),
    ),
    (gemini(), gemini({"text": "q"}, {"text": "more"}, generationConfig={"temperature": 1})),
    (gemini(), {"contents": [{"parts": [{"text": "q"}]}]}),
    (gemini(tools=declared("a_b")), gemini(tools=declared("a_b", **SNAKE))),
    (
        gemini({"functionCall": {"name": "f"}}, systemInstruction={"parts": [{"text": "s"}]}),
        gemini(
            {"function_call": {"name": "f"}},
            system_instruction={"parts": [{"text": "s"}], "role": "user"},
        ),
    ),
    (converse({"text": "q"}, POINT), converse({"text": "q"}, {"text": "more"}, POINT)),
    (
        converse(system=[{"text": "s"}, POINT], toolConfig=specs("a")),
        converse(
            system=[{"text": "s"}],
            toolConfig=specs("a", after=[POINT]) | {"toolChoice": {"auto": {}}},
        ),
    ),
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
    (claude(), claude(output_config={"effort": "low"}), "messages /output_config added", ""),
    (
        claude(Q, S),
        claude(Q, S | {"clear_at": "next_user_message"}),
        "messages /messages/1/clear_at added",
        "",
    ),
    (
        claude(Q, S | {"output_config": {"effort": "low"}}),
        claude(Q, S | {"output_config": {"effort": "max"}}),
        "messages /messages/1/output_config changed",
        "/effort",
    ),
    (
        responses("q", tools=[deferred("a")]),
        responses("q", tools=[deferred("b")]),
        "tools /tools/0 changed",
        "/description",
    ),
    (gemini({"text": "a"}), gemini({"text": "b"}), "messages /contents/0/parts/0 changed", "/text"),
    (
        gemini(tools=declared("a", "b")),
        gemini(tools=declared("b", "a", **SNAKE)),
        "tools /tools/0/function_declarations/0 key-order",
        "/parameters_json_schema/properties",
    ),
    (
        gemini(),
        gemini(systemInstruction={"parts": [{"text": "s"}]}),
        "system /systemInstruction/parts/0 added",
        "",
    ),
    (
        converse(system=[{"text": "a"}]),
        converse(system=[{"text": "b"}]),
        "system /system/0 changed",
        "/text",
    ),
    (
        converse(toolConfig=specs("a", "b")),
        converse(toolConfig=specs("b", "a")),
        "tools /toolConfig/tools/0 key-order",
        "/toolSpec/inputSchema/json/properties",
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
    row = second_row(claude(use({"id": 2**70})), claude(use({"id": 2**70 + 1})), "--show-text")
    assert (row["pointer"], row["kind"]) == ("/messages/0/content/0/input/id", "precision")


def test_a_user_s_own_names_are_not_respelled():
    assert second_row(*(gemini({"functionCall": {"args": {n: 1}}}) for n in ("a_b", "aB")))["level"]
    tools = (declared(name, holder="parameters") for name in ("a_b", "aB"))
    assert second_row(*(gemini(tools=each) for each in tools))["level"] == "tools"


def test_other_hosts_keep_the_billing_block():
    logged = ({"url": "https://llm.example/v1/messages", "body": billed(n)} for n in (1, 2))
    assert second_row(*logged)["pointer"] == "/system/0/text"


@pytest.mark.parametrize(
    ("block", "reason"),
    [
        ({"type": "document", "citations": {"enabled": True}}, "citations"),
        ({"type": "image"}, "image"),
    ],
)
@pytest.mark.parametrize("logged", [dict, recorded])
def test_a_setting_that_a_block_turns_on_is_named(block, reason, logged):
    log = lines([logged(claude(Q)), logged(claude(Q, R, user([block])))])
    assert reason in command("cache", "-", stdin=log).out.splitlines()[3]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (responses([S, Q]), responses("next", previous_response_id="1")),
        (claude(Q, system="s"), claude(user("next"), thread={"type": "continue"})),
        (gemini(tools=declared("a")), gemini({"text": "next"}, cachedContent="cachedContents/1")),
    ],
)
@pytest.mark.parametrize("logged", [dict, recorded])
def test_history_on_the_server_is_unknown(old, new, logged):
    row = second_row(logged(old), logged(new))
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
        {"url": "https://host/v1/threads/1/messages", "body": claude()},
        {"url": "https://host/model/m/count-tokens", "body": responses({"converse": {}})},
        {
            "url": "https://host/publishers/anthropic/models/count-tokens:rawPredict",
            "body": claude(),
        },
        {"url": "https://host/v1beta/interactions", "body": responses("q")},
        {"url": "https://host/v1beta/models/m:countTokens", "body": gemini()},
    ],
)
def test_an_api_with_no_rules_is_unknown(entry):
    done = command("cache", "--jsonl", "-", stdin=lines([entry]))
    assert (done.status, done.verdicts, done.rows[0]["reason"]) == (2, ["unknown"], "no-rules")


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


@pytest.mark.parametrize(
    ("body", "old", "same", "other"),
    [
        (
            gemini(),
            "v1/models/a:generateContent",
            "v1beta/models/a:streamGenerateContent",
            "v1/models/b:generateContent",
        ),
        (converse(), "model/a%3A0/converse", "model/a:0/converse-stream", "model/b/converse"),
    ],
)
def test_only_the_model_counts_of_the_path(body, old, same, other):
    old, same, other = (
        {"url": f"https://host/{path}", "body": body} for path in (old, same, other)
    )
    assert second_row(old, same)["verdict"] == "intact"
    assert second_row(old, other)["level"] == "model"
