"""Whatever a log holds, the commands read it exactly or say what is wrong."""

import json
import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from samples import URL, chat, claude, command, har, lines, record, recorded, schema, user

import samebytes
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.values.exact_json import decode

numbers = st.from_regex(r"-?[1-9][0-9]{0,24}(\.[0-9]{1,3})?(e-?[0-9]{1,3})?", fullmatch=True)
near_ties = st.builds("{}.{}".format, st.integers(2**53 - 9, 2**53 + 9), st.integers(0, 9))


@given(numbers | near_ties | st.sampled_from(["-0", "NaN", "9" * 309, '{"a":1,"a":1}']))
def test_exact_numbers_still_have_the_reference_s_form(text):
    try:
        ours = samebytes.canonicalize(decode(text))
    except samebytes.InputError:
        ours = REFUSED
    assert ours == right_outcome("canonicalize", text.encode())


TOOLS = [{"name": "f", "input_schema": schema("a")}]
RICH = [
    record(claude(user([{"type": "text", "text": "a"}]), tools=TOOLS), url=URL, attempt=2),
    recorded(chat(), session="s", case="c") | {"usage": {"cache_read_input_tokens": 1}},
    {"model": "m", "input": [user("a")], "text": {"format": {"schema": {}}}, "prompt": "p"},
    claude(user([{"type": "tool_result", "content": [{"type": "image"}]}]), tools=TOOLS),
    har([chat()]),
    {"requests": [{"custom_id": "c", "params": chat()}]},
]
ODD = [
    "null",
    "[]",
    "{}",
    '"\\ud800"',
    "1e999",
    "true",
    "-1",
    '""',
    "[[1]]",
    "1" * 30,
    '{"":1,"":1}',
]
TOKENS = [re.findall(r'"(?:\\.|[^"\\])*"|\S', json.dumps(entry)) for entry in RICH]


@st.composite
def spoiled_logs(draw):
    """Good entries with a few values, names or bytes replaced."""
    log = []
    for tokens in draw(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=4)):
        tokens = list(tokens)
        for _ in range(draw(st.integers(0, 2))):
            start = end = draw(st.integers(0, len(tokens) - 1))
            depth = tokens[start] in "[{"
            while depth and end + 1 < len(tokens):
                end += 1
                depth += (tokens[end] in ("[", "{")) - (tokens[end] in ("]", "}"))
            tokens[start : end + 1] = [draw(st.sampled_from(ODD))]
        log.append("".join(tokens).encode())
    return b"\n".join(log) + draw(st.binary(max_size=3))


SEARCH = "samebytes.diagnosis.explainer.Explainer.can_search"


@settings(max_examples=150)
@given(spoiled_logs())
def test_a_spoiled_log_never_gets_a_traceback(tmp_path_factory, data):
    other = tmp_path_factory.getbasetemp() / "unspoiled"
    other.write_text(lines(RICH))
    for arguments in (
        ["verify", "-"],
        ["cache", "--show-text", "--consecutive", other, "-"],
        ["drift", "--show-text", "-", other],
        ["diff", "--calls", 1, 1, "-", other],
    ):
        with patch(SEARCH, return_value=False):  # for speed
            done = command(*arguments, stdin=data)
        assert done.status in (0, 1) or done.err.startswith("samebytes: ")
