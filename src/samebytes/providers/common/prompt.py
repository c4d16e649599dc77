"""How an API's body falls into the blocks of a prompt."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field
from typing import Any

from samebytes.providers.common.splitting import Body, Splitter, each

LEVELS = ("model", "tools", "system", "messages")
# What is outside the prefix: known to leave it alone, or not known to the table at all.
HARMLESS, UNKNOWN = "harmless", "unknown"

# In `held_on_server`: the server may hold anything but the model.
ALL = "*"


@dataclass(frozen=True, kw_only=True)
class PromptRules:
    name: str
    version: int  # raise it with any change that moves a digest: records keep digests for good
    # Earlier versions that gave the same digest to every block which they cut in the same way.
    compatible_versions: tuple[int, ...] = ()

    layout: tuple[tuple[str, str, Splitter], ...]  # level, pointer and splitter, in rendering order
    parts: Splitter = field(default=each())  # of one turn
    harmless: Set[str]
    markers: Set[str]
    in_order: Set[str]  # members that the model reads in the order sent
    # In an outline, other members whose stub holds such a member, or is one by another name.
    ordered_stubs: Set[str] = frozenset()
    envelope: Set[str]  # members that hold more of the envelope; any other holds content
    text_members: Set[str]  # in these, a string is short for `as_parts` of it
    as_parts: Callable[[Body, str], list[Body]]  # takes the object that holds the string too
    opaque: Set[str]  # members and types that stand for more tokens than their text shows
    respelled: Callable[[Any], Any] | None = None  # in one spelling, where there are two
    # For a model, the pointers and values that say no more than leaving them out.
    defaults: Callable[[str], Iterable[tuple[str, Any]]] = lambda _model: ()
    # For a body and its host, the blocks that never reach the model.
    discarded: Callable[[Body, str | None], Iterable[str]] = lambda _body, _host: ()
    text_settings: Set[str] = frozenset()  # the tags of settings that hold the user's own words
    notes: Mapping[str, str] = field(default_factory=dict)  # by tag, where a pointer says little
    # Members that bring in text which the body does not show, and the member that it continues.
    held_on_server: dict[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return f"{self.name}/{self.version}"
