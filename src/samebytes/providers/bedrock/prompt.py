"""The blocks of a Converse request. docs/reference/cache.md has the sources."""

from collections.abc import Iterator
from typing import Any

from samebytes.providers.common import turns
from samebytes.providers.common.prompt import PromptRules
from samebytes.providers.common.splitting import TURN, Piece, Splitter, each, setting


def is_checkpoint(block: Any) -> bool:
    return type(block) is dict and "cachePoint" in block and block.keys() <= {"cachePoint", "role"}


def _but_checkpoints(split: Splitter) -> Splitter:
    def without_them(pointer: str, value: Any) -> Iterator[Piece]:
        return (piece for piece in split(pointer, value) if not is_checkpoint(piece[2]))

    return without_them


PROMPT = PromptRules(
    name="converse",
    version=1,
    layout=(
        ("model", "/modelId", setting),
        ("tools", "/toolConfig/tools", _but_checkpoints(each())),
        ("system", "/system", _but_checkpoints(each())),
        ("messages", "/toolConfig/toolChoice", setting),
        ("messages", "/additionalModelRequestFields/thinking", setting),
        ("messages", "/messages", each(tag=TURN)),
    ),
    parts=_but_checkpoints(turns.parts_with_roles),
    harmless={
        "inferenceConfig", "requestMetadata", "additionalModelResponseFieldPaths",
    },
    markers={"cachePoint", "cache_control"},
    in_order={"json", "input"},
    ordered_stubs={"inputSchema", "toolResult"},
    envelope={"toolSpec", "inputSchema", "toolUse", "toolResult", "content"},
    text_members=set(),
    as_parts=turns.text_parts,
    opaque={"image", "document", "video", "audio", "promptVariables"},
    defaults=lambda _model: [("/toolConfig/toolChoice", {"auto": {}})],
)  # fmt: skip
