"""`--accept` and `--ignore`: the other values that may be logged for a body."""

import json
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from samebytes._fast import fingerprint
from samebytes.values.pointers import leaves_nothing, without

_MOST_TRIED_IN_PARTS = 4


class Excuses(NamedTuple):
    accept: frozenset[str] = frozenset()
    ignore: tuple[str, ...] = ()

    def due(self, text: bytes, right: str | None) -> tuple[bytes, str | None]:
        """The body that is to be hashed, and its fingerprint."""
        if not self.ignore or right is None:
            return text, right
        body = json.loads(text)
        # With nothing left, the hash of an empty object would pass for every call.
        if (less := without(body, self.ignore)) == body or leaves_nothing(body, self.ignore):
            return text, right
        return json.dumps(less, ensure_ascii=False, separators=(",", ":")).encode(), fingerprint(
            less
        )

    def accepted(self, text: bytes) -> Iterator[tuple[str, tuple[str, ...]]]:
        """What the accepted faults answer for a body: some of them first, and then all."""
        if not self.accept:
            return
        from samebytes.faults.entries.catalogue import adding, in_order, model_with
        from samebytes.faults.model.perform import perform

        names = in_order(self.accept)
        few = len(names) <= _MOST_TRIED_IN_PARTS
        for size in range(1, len(names) + 1) if few else (len(names), 1):
            for some in combinations(names, size):
                faults = adding(frozenset(), some)
                if isinstance(value := perform(model_with(faults), "fingerprint", text), str):
                    yield value, in_order(faults)
