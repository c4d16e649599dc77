"""A record's `blocks` is a stored format. If its bytes must change, so must the rules' version.

The file beside this one has requests to each API, with the blocks that samebytes 1.1 wrote.
"""

import json
from pathlib import Path

import pytest

from samebytes.prompts.blocks import stored_blocks

PINNED = Path(__file__).with_name("stored_blocks.jsonl").read_text(encoding="utf-8")
CASES = {case["case"]: case for case in map(json.loads, PINNED.splitlines())}


@pytest.mark.parametrize("name", CASES)
def test_stored_blocks_never_move(name):
    case = CASES[name]
    for _ in range(2):  # a conversation sends the same blocks again
        blocks = stored_blocks(case["body"], case["url"], case["headers"])
        assert json.dumps(blocks) == json.dumps(case["blocks"])


def test_every_api_is_pinned():
    pinned = {case["blocks"]["rules"] for case in CASES.values()}
    assert pinned == {"anthropic/2", "chat/2", "responses/2", "gemini/1", "converse/1"}
