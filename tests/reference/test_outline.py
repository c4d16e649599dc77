"""The outline hides what is the user's, tells apart what differs, and is as its spec's tables."""

import hmac
import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, run

from samebytes import InputError, canonicalize, outline_json
from samebytes.reference import outline as reference

KEY = "a key"
SECRET, SECRET_NUMBER = "s3cr3t", 918273645
OUR_NAMES = sorted(
    {name for _, names, _ in reference.OPENED for name in names}
    | {name for names in reference.LABELS.values() for name in names}
    | set(reference.SETTINGS)
)
secrets = st.recursive(
    st.sampled_from([SECRET, SECRET_NUMBER, f"{reference.BILLING}{SECRET}"]),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=2)
        | st.dictionaries(st.sampled_from([SECRET, *OUR_NAMES]), inner, min_size=1, max_size=4)
    ),
    max_leaves=8,
)


def bodies(data, text):
    """One for each API, with `data` wherever any JSON may stand, and `text` in every string."""
    function = {"name": text, "description": text, "parameters": data}
    schema = {"type": "json_schema", "name": text, "description": text, "schema": data}
    common = {"metadata": data, "user": data, "stop": data, "vendor_option": data}
    yield common | {
        "messages": [
            {"role": "system", "name": text, "content": text},
            {"role": "user", "content": [{"type": "image_url", "image_url": {"url": text}}]},
            {"tool_calls": [{"id": text, "function": {"name": text, "arguments": data}}]},
            {"role": "tool", "tool_call_id": text, "content": {"rows": data}},
        ],
        "tools": [{"type": "function", "function": function}],
        "functions": [function],
        "tool_choice": {"type": "function", "function": {"name": text}},
        "response_format": {"type": "json_schema", "json_schema": schema},
        "logit_bias": data,
        "format": data,
    }
    yield common | {
        "instructions": text,
        "input": [
            {"role": "user", "content": [{"type": "input_text", "text": text}]},
            {"type": "function_call", "name": text, "arguments": data},
            {"type": "function_call_output", "call_id": text, "output": data},
        ],
        "tools": [{"type": "mcp", "server_url": text, "headers": data}, function],
        "text": {"format": schema},
        "prompt": {"id": text, "variables": data},
        "prompt_cache_key": text,
    }
    yield common | {
        "system": [{"type": "text", "text": text}],
        "messages": [
            {"content": [{"type": "tool_use", "id": text, "name": text, "input": data}]},
            {"content": [{"type": "tool_result", "content": data}]},
            {"content": [{"type": "tool_result", "content": [{"type": "text", "text": text}]}]},
            {"content": [{"type": "document", "title": text, "source": data}]},
        ],
        "tools": [{"name": text, "input_schema": data, "input_examples": data}],
        "tool_choice": {"type": "tool", "name": text},
        "output_config": {"format": schema},
    }
    yield {
        "systemInstruction": {"parts": [{"text": text}]},
        "contents": [
            {"parts": [{"functionCall": {"name": text, "args": data}}]},
            {"parts": [{"functionResponse": {"name": text, "response": data}}]},
        ],
        "tools": [{"functionDeclarations": [function | {"response": data}]}],
        "generationConfig": {"responseSchema": data, "stopSequences": [text]},
        "labels": data,
    }
    yield {
        "messages": [
            {"content": [{"toolUse": {"name": text, "input": data}}]},
            {"content": [{"toolResult": {"content": [{"json": data}]}}]},
        ],
        "toolConfig": {
            "tools": [{"toolSpec": {"name": text, "inputSchema": {"json": data}}}],
            "toolChoice": {"tool": {"name": text}},
        },
        "requestMetadata": data,
        "promptVariables": data,
    }


def shape(body, key=KEY):
    return outline_json(json.dumps(body), key)["shape"]


@given(secrets)
def test_a_secret_never_shows(data):
    for body in bodies(data, SECRET):
        written = json.dumps(shape(body))
        assert SECRET not in written
        assert str(SECRET_NUMBER) not in written


@given(secrets, secrets)
def test_outlines_differ_when_bodies_do(one, other):
    for old, new in zip(bodies(one, "a"), bodies(other, "a"), strict=True):
        assert (shape(old) == shape(new)) == (json.dumps(one) == json.dumps(other))


def test_a_digest_is_the_hmac_of_the_canonical_form():
    digest = hmac.new(b"a key", '"caf\xe9"'.encode(), "sha256").hexdigest()
    assert shape({"user": "caf\xe9"}) == {"user": f"#{digest[:16]}:7"}


def test_no_digest_is_shared_by_two_keys():
    body = next(bodies({"a": 1}, "text"))
    one, other = (set(re.findall("[0-9a-f]{8,}", json.dumps(shape(body, key)))) for key in "ab")
    assert len(one) > 5
    assert not one & other


@pytest.mark.parametrize("key", ["", None, b"key", "\ud800"])
def test_a_key_is_text_that_is_not_empty(key):
    with pytest.raises(InputError, match="invalid-key"):
        outline_json("{}", key)


def test_the_tables_are_those_of_the_spec():
    page = (ROOT / "spec" / "outline.md").read_text(encoding="utf-8")
    _, _, opened, kept, *_ = page.split("### OUT-")

    def rows(section):
        lines = re.findall(r"^\| `.*", section, re.MULTILINE)
        return [[re.findall("`(.+?)`", cell) for cell in line.split("|")[1:4]] for line in lines]

    assert rows(opened) == [[kinds, names, [kind]] for kinds, names, kind in reference.OPENED]
    *labels, (_, settings, _) = rows(kept)
    assert {kind: tuple(names) for kinds, names, _ in labels for kind in kinds} == reference.LABELS
    assert tuple(settings) == reference.SETTINGS
    words = kept[kept.index("**words**") : kept.index("**duration**")]
    assert tuple(re.findall("`(.+?)`", words)) == reference.WORDS


def test_the_command_takes_its_key_from_the_environment():
    text = '{"model":"m","temperature":1.0,"input":"Hi"}'
    done = run("outline", stdin=text, env=os.environ | {"SAMEBYTES_KEY": KEY})
    assert canonicalize(json.loads(done.stdout)) == canonicalize(outline_json(text, KEY))
    assert '"temperature":1,' in done.stdout
    done = run("outline", stdin=text, env=os.environ | {"SAMEBYTES_KEY": ""})
    assert (done.returncode, done.stdout) == (2, "")
    assert "set SAMEBYTES_KEY" in done.stderr
