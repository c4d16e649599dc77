"""Remembering the blocks of earlier calls changes no result."""

import pytest

from samebytes import InputError
from samebytes.prompts import digests
from samebytes.prompts.blocks import cut, stored_blocks
from samebytes.providers import APIS
from samebytes.values.exact_json import decode

URL = "https://api.anthropic.com/v1/messages"


@pytest.fixture(autouse=True)
def known(monkeypatch):
    monkeypatch.setattr(digests, "_known", digests._Known())
    return digests._known


def body(last_input=None, **more):
    messages = [{"role": "user", "content": f"secret {number}"} for number in range(20)]
    use = {"type": "tool_use", "input": last_input or {}, **more}
    return {"model": "m", "messages": [*messages, {"role": "assistant", "content": [use]}]}


def test_a_record_has_the_same_blocks_however_much_is_known(known):
    records = [stored_blocks(body(), URL) for _ in range(3)]
    assert known.runs
    assert "secret" not in repr(known.runs)
    outline = cut(APIS["anthropic"], body(), URL)
    assert records == [outline.stored()] * 3
    assert decode(outline.texts[outline.prefix[-2].digest])["text"] == "secret 19"


def test_values_that_python_takes_for_equal_are_told_apart():
    inputs = [{"a": 1, "b": 0}, {"b": 0, "a": 1}, {"a": True, "b": 0}]
    last = [cut(APIS["anthropic"], body(each), URL).prefix[-1].digest for each in inputs * 2]
    assert last[:3] == last[3:]
    assert len(set(last)) == 3


def test_a_logged_body_is_refused_for_what_no_block_shows():
    with pytest.raises(InputError) as refusal:
        cut(APIS["anthropic"], body(cache_control={"type": "\ud800"}), URL)
    assert refusal.value.code == "lone-surrogate"


def test_what_is_known_is_bounded(known, monkeypatch):
    monkeypatch.setattr(digests, "_MAX_KNOWN_BYTES", 100_000)
    for number in range(50):
        cut(APIS["anthropic"], body({"text": f"{number:010000}"}), URL)
    held = sum(len(text) for run in known.runs.values() for text in run.texts.values())
    assert 0 < held <= 100_000
