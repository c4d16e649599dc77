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

LOOPBACK = "http://127.0.0.1:9"  # never reached: each client's transport is replaced
ASK = {"model": "m", "messages": [user("q")]}


def client_of(kind, **options):
    def answer(request):
        reply = stand_in(str(request.url), json.loads(request.content))
        headers = {"content-type": reply.content_type}
        return httpx2.Response(reply.status, headers=headers, content=iter(reply.chunks))

    http_client = httpx2.Client(transport=httpx2.MockTransport(answer))
    strictly = {"_strict_response_validation": True}
    return kind(base_url=LOOPBACK, http_client=http_client, **strictly, **options)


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
    def answer(request, **_):
        reply = stand_in(request.url, json.loads(request.body))
        raw = HTTPResponse(io.BytesIO(b"".join(reply.chunks)), preload_content=False)
        return AWSResponse(request.url, reply.status, {"content-type": reply.content_type}, raw)

    keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy"}
    client = boto3.client("bedrock-runtime", "us-east-1", endpoint_url=LOOPBACK, **keys)
    client.meta.events.register("before-send", answer)
    ask = {"modelId": "arn:aws:a/b:0", "messages": [user([{"text": "q"}])]}
    assert client.converse(**ask)["output"]["message"]["content"] == [{"text": "ok"}]
    events = list(client.converse_stream(**ask)["stream"])
    assert events[1]["contentBlockDelta"]["delta"] == {"text": "ok"}
    ask = {"modelId": "arn:aws:a/b:0", "body": "{}"}
    assert json.load(client.invoke_model(**ask)["body"])["model"] == "arn:aws:a/b:0"
    *_, last = client.invoke_model_with_response_stream(**ask)["body"]
    assert json.loads(last["chunk"]["bytes"]) == {"type": "message_stop"}
