from base64 import b64encode

import pytest

from llm_fingerprint import fingerprint, outline
from llm_record import record, span_attributes

BODY = b'{"model": "asked", "temperature": 1.0, "input": "secret"}'
STREAM = b"""event: message_start\r
data: {"message": {"model": "first", "usage": {"in": 3}}}\r
\r
data:{"content_block": {"type": "fallback", "to": {"model": "second"}}}

data: {"usage": {"in": null, "out": 5}}

data: {"model": "cut o"""


def test_a_plain_call():
    response = b'{\n  "model": "answered",\n  "usage": {"input_tokens": 3}\n}'
    assert record(BODY, response, "support@12") == {
        "request_fp": fingerprint(BODY),
        "template_version": "support@12",
        "requested_model": "asked",
        "response_model": "answered",
        "usage": {"input_tokens": 3},
    }


def test_a_record_has_an_outline_if_there_is_a_key(monkeypatch):
    monkeypatch.setenv("SAMEBYTES_KEY", "set")
    assert record(BODY)["outline"] == outline(BODY, "set")
    assert record(BODY, key="given")["outline"] == outline(BODY, "given")


def test_span_attributes_are_text_and_numbers():
    made = span_attributes({"request_fp": None, "status": 200, "usage": {"in": 3}})
    assert made == {"samebytes.status": 200, "samebytes.usage": '{"in": 3}'}


def test_a_stream():
    made = record(BODY, STREAM)
    assert (made["response_model"], made["usage"]) == ("second", {"in": 3, "out": 5})


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_events_are_read_by_the_standard(end):
    events = '\ufeffdata: {"model":\n: note\ndata: "m", "text": "\\ud83e"}\n\n'
    events += 'data:{"usage": {"in": 3}}\n\n'
    made = record(BODY, events.replace("\n", end).encode())
    assert (made["response_model"], made["usage"]) == ("m", {"in": 3})


def frame(text):
    return b"\0\0\0%c\0\0\0\x07sum.headers%bsum." % (len(text) + 23, text)


GEMINI = b'[{"modelVersion": "served"}, {"usageMetadata": {"in": 3}}]'
WRAPPED = b'{"bytes": "%b"}' % b64encode(b'{"message": {"model": "served"}}')


@pytest.mark.parametrize(
    ("path", "response"),
    [
        ("/models/a:0:streamGenerateContent", GEMINI),
        ("/model/a%3A0/converse-stream", frame(WRAPPED) + frame(b'{"usage": {"in": 3}}')),
    ],
)
def test_gemini_and_bedrock_are_read(path, response):
    made = record(b"{}", response, url=f"http://localhost{path}")
    assert (made["requested_model"], made["response_model"]) == ("a:0", "served")
    assert made["usage"] == {"in": 3}


@pytest.mark.parametrize("response", [None, b"<html>\xff", b'{"model": 1, "usage": []}', b"[]"])
def test_a_response_that_names_nothing(response):
    assert list(record(BODY, response).values()) == [fingerprint(BODY), None, "asked", None]


def test_a_prompt_cut_inside_an_emoji_leaves_a_trace():
    assert record(rb'{"model": "m", "input": "secret\ud83e"}') == {
        "request_fp": None,
        "template_version": None,
        "requested_model": "m",
        "response_model": None,
        "refused": "lone-surrogate",
    }
