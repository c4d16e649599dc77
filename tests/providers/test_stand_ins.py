"""The stand-in replies, as real SDKs take them."""

import io
import json

import anthropic
import boto3
import httpx2
import openai
import pytest
from botocore.awsrequest import AWSResponse
from samples import user
from urllib3 import HTTPResponse

from samebytes.providers import is_model_call
from samebytes.providers.stand_in import stand_in
from samebytes.recording.stand_in.choosing import StandIn

LOOPBACK = "http://127.0.0.1:9"  # never reached: each client's transport is replaced
ASK = {"model": "m", "messages": [user("q")]}
SCHEMA = {"type": "object", "properties": {"n": {"enum": [7]}}, "required": ["n"]}
FITS = {"n": 7}
streamed_or_not = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


def respond(url, body, held=None):
    choosing = StandIn(["get_*"])
    return stand_in(url, body, lambda conversation: choosing.reply(conversation, None), held)


def client_of(kind, **options):
    held = {}

    def answer(request):
        response = respond(str(request.url), json.loads(request.content), held)
        headers = {"content-type": response.content_type}
        return httpx2.Response(200, headers=headers, content=iter(response.chunks))

    http_client = httpx2.Client(transport=httpx2.MockTransport(answer))
    strictly = {"_strict_response_validation": True}
    return kind(base_url=LOOPBACK, http_client=http_client, **strictly, **options)


def bedrock_client():
    def answer(request, **_):
        response = respond(request.url, json.loads(request.body))
        raw = HTTPResponse(io.BytesIO(b"".join(response.chunks)), preload_content=False)
        return AWSResponse(request.url, 200, {"content-type": response.content_type}, raw)

    keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy"}
    client = boto3.client("bedrock-runtime", "us-east-1", endpoint_url=LOOPBACK, **keys)
    client.meta.events.register("before-send", answer)
    return client


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/v1/chat/completions", True),
        ("/openai/deployments/embedded-help/chat/completions", True),
        ("/model/anthropic.claude/invoke", True),
        ("/v1/embeddings", False),
        ("/v1/messages/count_tokens?beta=true", False),
        ("/v1/responses/input_tokens", False),
        ("/v1beta/models/m:batchEmbedContents", False),
        ("/v1beta/models/m:countTokens", False),
        ("/model/amazon.titan-embed-text-v2%3A0/invoke", False),
    ],
)
def test_token_counts_and_embeddings_are_no_model_calls(path, expected):
    assert is_model_call(LOOPBACK + path) == expected


def test_openai_s_sdk_takes_the_stand_ins():
    client = client_of(openai.OpenAI, api_key="dummy")
    assert client.chat.completions.create(**ASK).choices[0].message.content == "ok"
    chunks = client.chat.completions.create(**ASK, stream=True)
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == "ok"
    with client.chat.completions.stream(**ASK, stream_options={"include_usage": True}) as stream:
        assert stream.get_final_completion().usage.total_tokens == 0
    assert client.responses.create(model="m", input="q").output_text == "ok"
    with client.responses.stream(model="m", input="q") as stream:
        assert stream.get_final_response().output_text == "ok"
    assert client.responses.input_tokens.count(model="m", input="q").input_tokens == 0


def test_anthropic_s_sdk_takes_the_stand_ins():
    messages = client_of(anthropic.Anthropic, api_key="dummy").messages
    assert messages.create(**ASK, max_tokens=1).content[0].text == "ok"
    with messages.stream(**ASK, max_tokens=1) as stream:
        assert stream.get_final_text() == "ok"
    assert messages.count_tokens(**ASK).input_tokens == 0


def test_boto3_takes_the_stand_ins():
    client = bedrock_client()
    ask = {"modelId": "arn:aws:a/b:0", "messages": [user([{"text": "q"}])]}
    assert client.converse(**ask)["output"]["message"]["content"] == [{"text": "ok"}]
    events = list(client.converse_stream(**ask)["stream"])
    assert events[1]["contentBlockDelta"]["delta"] == {"text": "ok"}
    ask = {"modelId": "arn:aws:a/b:0", "body": "{}"}
    assert json.load(client.invoke_model(**ask)["body"])["model"] == "arn:aws:a/b:0"
    *_, last = client.invoke_model_with_response_stream(**ask)["body"]
    assert json.loads(last["chunk"]["bytes"]) == {"type": "message_stop"}


NAMES = ("get_a", "delete", "get_b")
CALLS = [("get_a", FITS), ("get_b", FITS)]


@streamed_or_not
def test_an_agent_on_chat_completions(stream):
    completions = client_of(openai.OpenAI, api_key="dummy").chat.completions
    tools = [{"type": "function", "function": {"name": n, "parameters": SCHEMA}} for n in NAMES]
    output = {"type": "json_schema", "json_schema": {"name": "out", "schema": SCHEMA}}
    messages, calls = [user("q")], []
    ask = {"model": "m", "messages": messages, "tools": tools, "response_format": output}
    for _ in range(3):
        if stream:
            with completions.stream(**ask) as events:
                said = events.get_final_completion().choices[0].message
        else:
            said = completions.create(**ask).choices[0].message
        for call in said.tool_calls or ():
            calls.append((call.function.name, json.loads(call.function.arguments)))
            messages += [said, {"role": "tool", "tool_call_id": call.id, "content": "done"}]
    assert (calls, json.loads(said.content)) == (CALLS, FITS)


@streamed_or_not
@pytest.mark.parametrize("history", ["whole", "previous_response_id", "conversation", "reference"])
def test_an_agent_on_responses(stream, history):
    responses = client_of(openai.OpenAI, api_key="dummy").responses
    tools = [{"type": "function", "name": name, "parameters": SCHEMA} for name in NAMES]
    text = {"format": {"type": "json_schema", "name": "out", "schema": SCHEMA}}
    ask, calls = {"model": "m", "input": [user("q")], "tools": tools, "text": text}, []
    for _ in range(3):
        if stream:
            with responses.stream(**ask) as events:
                response = events.get_final_response()
        else:
            response = responses.create(**ask)
        [item] = response.output
        if item.type == "function_call":
            calls.append((item.name, json.loads(item.arguments)))
            result = {"type": "function_call_output", "call_id": item.call_id, "output": "done"}
            reference = {"type": "item_reference", "id": item.id}
            ask |= {
                "whole": {"input": [*ask["input"], item, result]},
                "previous_response_id": {"input": "Go on", "previous_response_id": response.id},
                "conversation": {"input": [result], "conversation": "conv_1"},
                "reference": {"input": [*ask["input"], reference, result]},
            }[history]
    assert (calls, json.loads(response.output_text)) == (CALLS, FITS)


@streamed_or_not
def test_an_agent_on_messages(stream):
    client = client_of(anthropic.Anthropic, api_key="dummy")
    tools = [{"name": name, "input_schema": SCHEMA} for name in NAMES]
    output = {"format": {"type": "json_schema", "schema": SCHEMA}}
    messages, calls = [user("q")], []
    ask = ASK | {"messages": messages, "max_tokens": 9, "tools": tools, "output_config": output}
    for _ in range(3):
        if stream:
            with client.messages.stream(**ask) as events:
                said = events.get_final_message()
        else:
            said = client.messages.create(**ask)
        [block] = said.content
        if said.stop_reason == "tool_use":
            calls.append((block.name, block.input))
            result = {"type": "tool_result", "tool_use_id": block.id, "content": "done"}
            messages += [{"role": "assistant", "content": [block]}, user([result])]
    assert (calls, json.loads(block.text)) == (CALLS, FITS)


def test_anthropic_s_tool_runner_which_sends_its_tools_only_once():
    called = []

    def tool(name):
        return anthropic.beta_tool(lambda: called.append(name) or "done", name=name)

    messages = client_of(anthropic.Anthropic, api_key="dummy").beta.messages
    runner = messages.tool_runner(**ASK, max_tokens=9, tools=[*map(tool, NAMES)], max_iterations=9)
    assert (runner.until_done().content[0].text, called) == ("ok", ["get_a", "get_b"])


@streamed_or_not
def test_an_agent_on_converse(stream):
    client = bedrock_client()
    tools = [{"toolSpec": {"name": name, "inputSchema": {"json": SCHEMA}}} for name in NAMES]
    structure = {"jsonSchema": {"schema": json.dumps(SCHEMA)}}
    messages, calls = [user([{"text": "q"}])], []
    ask = {"modelId": "m", "messages": messages, "toolConfig": {"tools": tools}}
    ask["outputConfig"] = {"textFormat": {"type": "json_schema", "structure": structure}}
    for _ in range(3):
        if stream:
            events = dict(each.popitem() for each in client.converse_stream(**ask)["stream"])
            block = events["contentBlockDelta"]["delta"]
            if call := block.get("toolUse"):
                call |= events["contentBlockStart"]["start"]["toolUse"]
                call["input"] = json.loads(call["input"])
        else:
            [block] = client.converse(**ask)["output"]["message"]["content"]
        if call := block.get("toolUse"):
            calls.append((call["name"], call["input"]))
            result = {"toolResult": {"toolUseId": call["toolUseId"], "content": [{"text": "done"}]}}
            messages += [{"role": "assistant", "content": [block]}, user([result])]
    assert (calls, json.loads(block["text"])) == (CALLS, FITS)


def said_to(path, body):
    return b"".join(respond(path, body).chunks).decode()


def test_gemini_s_own_form_of_schema_is_followed():
    tags = {"type": "ARRAY", "min_items": "2", "items": {"type": "BOOLEAN", "nullable": True}}
    schema = {"type": "OBJECT", "properties": {"my_tags": tags}, "required": ["my_tags"]}
    body = {"contents": [], "generation_config": {"response_schema": schema}}
    [candidate] = json.loads(said_to("/models/m:generateContent", body))["candidates"]
    assert json.loads(candidate["content"]["parts"][0]["text"]) == {"my_tags": [False, False]}


CHAT_TOOLS = [{"type": "function", "function": {"name": name}} for name in ("get_a", "b")]
FLAT_TOOLS = [{"type": "function", "name": name, "input_schema": {}} for name in ("get_a", "b")]
SPECS = [{"toolSpec": {"name": name}} for name in ("get_a", "b")]
GEMINI = {"tools": [{"functionDeclarations": [{"name": "get_a"}, {"name": "b"}]}]}
ONLY_B = {"mode": "ANY", "allowedFunctionNames": ["b"]}
ALLOWED = {"type": "allowed_tools", "mode": "required", "tools": FLAT_TOOLS[1:]}


@pytest.mark.parametrize(
    ("path", "body", "called"),
    [
        ("/chat/completions", {"tools": CHAT_TOOLS, "tool_choice": CHAT_TOOLS[1]}, "b"),
        ("/chat/completions", {"tools": CHAT_TOOLS, "tool_choice": "none"}, None),
        ("/responses", {"tools": FLAT_TOOLS, "tool_choice": FLAT_TOOLS[1]}, "b"),
        ("/responses", {"tools": FLAT_TOOLS, "tool_choice": ALLOWED}, "b"),
        ("/responses", {"tools": FLAT_TOOLS, "tool_choice": {"type": "web_search"}}, None),
        ("/messages", {"tools": FLAT_TOOLS, "tool_choice": {"type": "tool", "name": "b"}}, "b"),
        ("/messages", {"tools": FLAT_TOOLS, "tool_choice": {"type": "none"}}, None),
        ("/model/m/converse", {"toolConfig": {"tools": SPECS[1:], "toolChoice": {"any": {}}}}, "b"),
        ("/m:generateContent", GEMINI | {"toolConfig": {"functionCallingConfig": ONLY_B}}, "b"),
        ("/m:generateContent", GEMINI, "get_a"),
    ],
)
def test_a_request_s_choice_of_tool_is_obeyed(path, body, called):
    said = said_to(path, body)
    assert next((name for name in ("get_a", "b") if f'"name":"{name}"' in said), None) == called


@pytest.mark.parametrize(
    "path", ["/chat/completions", "/responses", "/messages", "/m:generateContent"]
)
def test_a_reply_owes_nothing_to_the_prompt_s_text(path):
    bodies = ({key: [user(text)] for key in ("messages", "input", "contents")} for text in "ab")
    assert len({said_to(path, body | {"tools": FLAT_TOOLS}) for body in bodies}) == 1
