"""All that the traffic tools know of one API."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from samebytes.providers.common.caching import ModelCache, Wishes
from samebytes.providers.common.cutters import Cutter, each
from samebytes.providers.common.wire import Framing, Replier

LEVELS = ("model", "tools", "system", "messages")
# What is outside the prefix: known to leave it alone, or not known to the table at all.
HARMLESS, UNKNOWN = "harmless", "unknown"

# In `held_on_server`: the server may hold anything but the model.
ALL = "*"

Body = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Api:
    name: str
    version: int  # raise it with any change that moves a digest: records keep digests for good
    # Earlier versions that gave the same digest to every block which they cut in the same way.
    kindred_versions: tuple[int, ...] = ()

    # Telling its calls from others
    path: re.Pattern[str]
    other_paths: re.Pattern[str]  # their bodies may look like this API's, and are not
    resemblance: Callable[[Body], int]  # without a known path the highest wins, if above 0
    body_members: frozenset[str]  # any of these shows that an object is a request
    is_response: Callable[[Body], bool]
    retry_header: str | None = None  # in which its SDKs count the earlier attempts

    # The model
    model_member: str
    model_in_path: re.Pattern[str]  # its one group is the model

    # Blocks
    layout: tuple[tuple[str, str, Cutter], ...]  # level, pointer and cutter, in rendering order
    parts: Cutter = field(default=each())  # of one turn
    harmless: frozenset[str]
    markers: frozenset[str]
    in_order: frozenset[str]  # members that the model reads in the order sent
    envelope: frozenset[str]  # members that hold more of the envelope; any other holds content
    text_members: frozenset[str]  # in these, a string is short for `as_parts` of it
    as_parts: Callable[[Body, str], list[Body]]  # takes the object that holds the string too
    opaque: frozenset[str]  # members and types that stand for more tokens than their text shows
    respelled: Callable[[Any], Any] | None = None  # in one spelling, where there are two
    # For a model, the pointers and values that say no more than leaving them out.
    defaults: Callable[[str], Iterable[tuple[str, Any]]] = lambda _model: ()
    # For a body and its host, the blocks that never reach the model.
    discarded: Callable[[Body, str | None], Iterable[str]] = lambda _body, _host: ()
    notes: Mapping[str, str] = field(default_factory=dict)  # by tag, where a pointer says little
    # Members that bring in text which the body does not show, and the member that it continues.
    held_on_server: dict[str, str] = field(default_factory=dict)

    # The cache
    caches: tuple[ModelCache, ...] = ()  # the provider's models, through whichever API
    wishes: Callable[[Body, str | None], Wishes] = lambda _body, _host: Wishes([])
    prompt_headers: frozenset[str] = frozenset()  # each a list of values, in no order
    # False of a host that translates the call, and may set markers of its own.
    adds_no_markers: Callable[[str | None], bool] = lambda _host: True

    # Responses. Each is a pointer into a whole response, or into one event of a stream.
    response_model: tuple[str, ...]
    response_id: tuple[str, ...]
    usage: tuple[str, ...]
    cached_tokens: str  # a pointer into the usage
    input_tokens: tuple[str, ...]  # members of the usage that add up to the whole prompt
    written_tokens: str | None = None
    omits_zero: bool = False  # its usage has no count of cached tokens when there were none
    # By its first byte, a stream that is neither JSON nor server-sent events.
    framings: Mapping[bytes, Callable[[], Framing]] = field(default_factory=dict)

    # What a service's own object may have, or lack, beside the body sent. `audit` tries these.
    added_by_sdks: frozenset[str] = frozenset()
    usual_options: dict[str, Any] = field(default_factory=dict)  # zero values, likeliest first
    other_names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # in wrappers
    model_argument: str | None = None  # the SDK's argument for a model that goes in the path

    # The gateway
    stand_ins: Mapping[str, Replier]  # by a pattern for the end of the path

    @cached_property
    def rules(self) -> str:
        return f"{self.name}/{self.version}"

    @cached_property
    def telling(self) -> frozenset[str]:
        """The names for which a block is not simply what was sent."""
        return self.markers | self.in_order | self.envelope | self.opaque

    @cached_property
    def rows(self) -> list[tuple[str, str, Cutter, str, str]]:
        """The layout, with each pointer's first name and its remainder. Most lead nowhere."""
        named = ((row, row[1].split("/")[1]) for row in self.layout)
        return [(*row, name, row[1][len(name) + 1 :]) for row, name in named]

    @cached_property
    def laid_out(self) -> frozenset[str]:
        return frozenset(pointer for _, pointer, _ in self.layout)

    @cached_property
    def partly_laid_out(self) -> frozenset[str]:
        """The names of the members that the layout reaches into."""
        return frozenset(name for *_, name, below in self.rows if below)


def zeros(text: str) -> dict[str, Any]:
    """Pointers and values, from words such as `/tools=[]`."""
    pairs = (word.split("=") for word in text.split())
    return {pointer: json.loads(value) for pointer, value in pairs}


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())
