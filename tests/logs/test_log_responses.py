"""The model and `usage` of a response, however its text is spelled."""

import pytest

from samebytes.providers.response_reader import ResponseReader

EVENTS = 'data: {"model": "m",\ndata:"usage": {"n": 1}}\n\n: a comment\n\ndata: [DONE]\n\n'
RESPONSES = {
    "LF": EVENTS,
    "CRLF": EVENTS.replace("\n", "\r\n"),
    "CR": EVENTS.replace("\n", "\r"),
    "a byte order mark": "\ufeff" + EVENTS,
    "a line of spaces": EVENTS.replace(",\n", ",\n \n"),
    "no last line end": 'data: {"model": "m", "usage": {"n": 1}}',
    "a marked text": '\ufeff{"model": "m", "usage": {"n": 1}}',
    "a lone surrogate": '{"model": "m", "text": "\\ud83e", "usage": {"n": 1}}',
    "one in an event": 'data: {"model": "m", "text": "\\ud83e\u2028", "usage": {"n": 1}}\n\n',
    "no JSON number": '{"model": "m", "usage": {"n": 1, "a": NaN, "b": 1e999}}',
}


@pytest.mark.parametrize("name", RESPONSES)
@pytest.mark.parametrize("step", [1, 1000])
def test_the_model_and_usage_are_read(name, step):
    data, reader = RESPONSES[name].encode(), ResponseReader()
    for start in range(0, len(data), step):
        reader.feed(data[start : start + step])
    reader.end()
    assert (reader.model, reader.usage) == ("m", {"n": 1})
