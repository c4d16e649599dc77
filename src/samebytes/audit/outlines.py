"""Whether a logged outline is that of the body."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from samebytes.audit.causes import shown_pointer
from samebytes.reference.errors import InputError
from samebytes.reference.outline import RULES, outline_json
from samebytes.system.outline_key import KEY_VARIABLE, outline_key
from samebytes.system.problem import Problem
from samebytes.values.differences import fingerprint_differences
from samebytes.values.exact_json import decode, dump

_ORDER_DIGEST = re.compile(rb'("#[0-9a-f]{16}:\d+):[0-9a-f]{8}"')


class Body(NamedTuple):
    """What is known of a body that was sent."""

    text: bytes | None
    order_is_known: bool = True  # a logger or a database may have sorted the names of an object
    outline: Any = None  # as a capture has it


def is_outline(logged: Any) -> bool:
    """A service may log something of its own under that name."""
    return isinstance(logged, dict) and not logged.keys().isdisjoint(("key_id", "shape"))


class Outlines:
    def __init__(self, show_text: bool) -> None:
        self.key = outline_key()
        self.verdicts = Counter(dict.fromkeys(("match", "mismatch", "unchecked"), 0))
        self._other_key = 0
        self._show_text = show_text

    def judge(self, logged: Sequence[Any], bodies: Sequence[Body]) -> dict[str, Any]:
        """Members for the row of a call whose fingerprint is right.

        Bodies that differ only in key order share a fingerprint, so each of the outlines that were
        logged with it has to fit just one of them.
        """
        if not (logged := list(filter(is_outline, logged))):
            return {}
        right = [(self._outline_of(body), body.order_is_known) for body in bodies]
        verdict = "match"
        for outline in logged:
            if not all(self._can_compare(each, outline) for each, _ in right):
                verdict = "unchecked"
            elif wrong := min((_wrong_places(outline, *each) for each in right), key=len):
                self.verdicts["mismatch"] += 1
                shown = dict.fromkeys(shown_pointer(place, self._show_text) for place in wrong)
                return {"verdict": "mismatch", "outline": "mismatch", "outline_differs": [*shown]}
        self.verdicts[verdict] += 1
        return {"outline": verdict}

    def refuse_other_keys(self) -> None:
        """A wrong key and a wrong HMAC look alike, so this is neither a mismatch nor a pass."""
        if self._other_key:
            raise Problem(
                f"some outlines have another key_id than {KEY_VARIABLE} gives; set it to the "
                "service's key, or check the service's outline function with `samebytes check`"
            )

    def _outline_of(self, body: Body) -> Any:
        if body.text is not None and self.key:
            return outline_json(body.text, self.key)
        return body.outline if is_outline(body.outline) else None

    def _can_compare(self, right: Any, logged: dict[str, Any]) -> bool:
        if right is None or _has_later_rules(logged):
            return False
        is_other_key = logged.get("key_id") not in (None, right.get("key_id"))
        self._other_key += is_other_key
        return not is_other_key


def _has_later_rules(outline: dict[str, Any]) -> bool:
    rules = str(outline.get("rules"))
    return rules != RULES and re.fullmatch(r"outline/\d+", rules) is not None


def _wrong_places(logged: Any, right: Any, order_is_known: bool) -> list[str]:
    """Pointers into the body. The empty one stands for the outline as a whole."""
    try:
        if not order_is_known:
            logged, right = (decode(_ORDER_DIGEST.sub(rb'\1"', dump(x))) for x in (logged, right))
        pointers = [found.pointer for found in fingerprint_differences(right, logged)]
    except InputError:
        return [""]
    return [at.removeprefix("/shape") if at.startswith("/shape/") else "" for at in pointers]
