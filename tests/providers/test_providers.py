"""The reader of responses, and what providers say of URLs."""

import json

import pytest

from samebytes.providers import requested_model, response_reader
from samebytes.providers.response_reader import ResponseReader, read_response
from samebytes.providers.stand_in import stand_in
from samebytes.providers.token_counts import counts_in

ASK = {"model": "m", "messages": [{"role": "user", "content": "q"}]}


@pytest.mark.parametrize(
    "path",
    [
        "/v1/chat/completions",
        "/v1/responses",
        "/v1/messages?beta=true",
        "/v1/publishers/anthropic/models/m:streamRawPredict",
        "/v1beta/models/m:generateContent",
        "/v1beta/models/m:streamGenerateContent",
        "/v1beta/models/m:streamGenerateContent?key=k&alt=sse",
        "/model/m/invoke",
        "/model/m/invoke-with-response-stream",
        "/model/m/converse",
        "/model/m/converse-stream",
    ],
)
@pytest.mark.parametrize("stream", [False, True])
def test_every_reply_is_read_a_byte_at_a_time(path, stream):
    reply = stand_in(path, ASK | {"stream": stream})
    assert reply == stand_in(path, ASK | {"stream": stream})
    reader = ResponseReader()
    for byte in b"".join(reply.chunks):
        reader.feed(bytes([byte]))
    reader.end()
    is_named = "converse" not in path
    assert (reader.model, bool(reader.id)) == ("m" if is_named else None, is_named)
    assert reader.usage
    assert counts_in(reader.usage) == (None, None, None)


@pytest.mark.parametrize("body", [None, [], {"model": "\ud800"}, {"model": 1}])
def test_any_body_gets_a_stand_in_but_not_any_path(body):
    assert stand_in("/v1/messages", body)
    assert stand_in("/v1/threads/1/messages", body) is None
    assert stand_in("/v1/embeddings", body) is None


def test_after_a_fallback_the_serving_model_is_named():
    fallback = {"type": "fallback", "from": {"model": "first"}, "to": {"model": "second"}}
    events = [{"message": {"id": "1", "model": "first"}}, {"content_block": fallback}]
    reader = read_response("".join(f"data: {json.dumps(event)}\r\n\r\n" for event in events))
    assert (reader.model, reader.id) == ("second", "1")


def test_an_array_is_read_by_the_element(monkeypatch):
    monkeypatch.setattr(response_reader, "MAX_HELD_BYTES", 1000)
    reader = ResponseReader()
    for count in range(100):
        element = {"text": "caf\u00e9 ]},", "usageMetadata": {"promptTokenCount": count}}
        reader.feed((",\r\n" if count else "[").encode())
        reader.feed(json.dumps(element, ensure_ascii=False).encode())
    reader.feed(b',{"usageMetadata": {"promptTokenCount": 1')
    reader.end()
    assert reader.usage == {"promptTokenCount": 99}


def test_a_damaged_frame_ends_the_reading_and_keeps_what_was_read():
    first, second, *_ = stand_in("/model/m/invoke-with-response-stream", {}).chunks
    assert read_response(first + second[:-1] + b"?" + second).model == "m"
    assert read_response(bytes(100)).model is None


@pytest.mark.parametrize(
    ("url", "model"),
    [
        ("https://host/v1/publishers/google/models/gemini:streamGenerateContent?alt=sse", "gemini"),
        ("https://host/v1/publishers/anthropic/models/claude%402026:rawPredict", "claude@2026"),
        ("https://host/model/arn%3Aaws%3Aprofile%2Fa%3A0/converse", "arn:aws:profile/a:0"),
        ("https://host/openai/deployments/mine/chat/completions", "mine"),
        ("https://host/v1/messages?next=/model/a/invoke", None),
    ],
)
def test_a_model_in_the_url(url, model):
    assert requested_model({}, url) == model
    assert requested_model({"model": "named"}, url) == "named"
