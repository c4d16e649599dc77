"""An outline is cut into blocks as its body is."""

import json
from pathlib import Path

import pytest

import samebytes
from samebytes.logs.call import Call
from samebytes.prompts.logged_blocks import BadBlocks, outlined_prompt_of, prompt_of

PINNED = Path(__file__).with_name("stored_blocks.jsonl").read_text(encoding="utf-8")
CASES = {case["case"]: case for case in map(json.loads, PINNED.splitlines())}


@pytest.mark.parametrize("name", sorted(CASES.keys() - {"gemini in snake case"}))
def test_an_outline_has_the_blocks_sizes_and_markers_of_its_body(name, monkeypatch):
    """The case that is left out has a list of bare strings, which an outline does not open."""
    body, url = CASES[name]["body"], CASES[name]["url"]
    whole = prompt_of(Call(body, url=url), body)
    outline = samebytes.outline_json(json.dumps(body), "key")
    outlined = prompt_of(Call(url=url, outline=outline), None)
    for ours, theirs in zip(outlined.prefix, whole.prefix, strict=True):
        assert ours._replace(digest="") == theirs._replace(digest="")
    assert outlined.caching.marks == whole.caching.marks
    assert outlined.caching.sizes == pytest.approx(whole.caching.sizes, abs=30)
    monkeypatch.setenv("SAMEBYTES_KEY", "key")
    assert outlined_prompt_of(Call(body, url=url), body).prefix == outlined.prefix


@pytest.mark.parametrize("damage", [{"key_id": None}, {"shape": None}, {"shape": {"a": "\ud800"}}])
def test_a_damaged_outline_is_reported(damage):
    outline = samebytes.outline_json('{"model": "m", "messages": []}', "key") | damage
    with pytest.raises(BadBlocks, match="outline is damaged"):
        prompt_of(Call(outline=outline), None)
