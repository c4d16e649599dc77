"""The members at the top of a body, each edited and written once however often it is tried."""

from collections.abc import Callable
from typing import Any

from samebytes.diagnosis.explaining.edits import Edit
from samebytes.diagnosis.explaining.sampling import Sampler
from samebytes.diagnosis.explaining.writing import QUICK_WRITERS, Writer, as_json, writer_with
from samebytes.faults.entries.catalogue import Names

_NEVER_REFUSED = 1_000


class OutOfReach(Exception):
    """This guess is refused by its own writer, or would take more than is left."""


class Effort:
    """A count that stands in for a clock, so that results repeat. A unit is near a microsecond."""

    def __init__(self, allowed: float) -> None:
        self.left = self.longest_step = allowed

    def spend(self, units: float) -> None:
        if units > min(self.longest_step, max(self.left, _NEVER_REFUSED)):
            raise OutOfReach
        self.left -= units


class Piece:
    """One member. Work is done on its sample, and on the whole only when that shows a change."""

    def __init__(
        self,
        name: str,
        whole: Callable[[], Any],
        sample: Any,
        measure: Sampler,
        effort: Effort,
    ) -> None:
        self.name, self.sample = name, sample
        self._whole, self._measure, self._effort = whole, measure, effort
        self._value: list[Any] = []
        self._spelled = as_json(sample)
        self._after: dict[str, Piece] = {}
        self._by_writer: dict[Writer, bytes] = {}
        self._by_sample: dict[bytes, bytes] = {}

    @classmethod
    def of(cls, name: str, value: Any, effort: Effort) -> "Piece":
        sampler = Sampler()
        sample = sampler.sample(value, name)
        effort.left -= 10 + 1.5 * sampler.nodes + sampler.size / 150
        return cls(name, lambda: value, sample, sampler, effort)

    @property
    def value(self) -> Any:
        if not self._value:
            self._value.append(self._whole())
        return self._value[0]

    def after(self, edit: Edit) -> "Piece":
        if (rewrite := edit.rewrite) is None:
            return self
        if edit.key not in self._after:
            name, sample = rewrite(self.name, self.sample)
            if sample is self.sample and name == self.name:
                self._effort.left -= 2
                return self._after.setdefault(edit.key, self)
            self._effort.left -= 12 + len(self._spelled) / 8

            def whole() -> Any:
                self._effort.spend(0 if sample is self.sample else self._measure.nodes)
                return rewrite(self.name, self.value)[1]

            new = Piece(name, whole, sample, self._measure, self._effort)
            self._after[edit.key] = self if (name, new._spelled) == self._identity else new
        return self._after[edit.key]

    @property
    def _identity(self) -> tuple[str, bytes]:
        return self.name, self._spelled

    def is_altered_by(self, faults: Names) -> bool:
        return self._small(writer_with(faults)) != self._small(writer_with(frozenset()))

    def text(self, writer: Writer) -> bytes:
        """`"name":value`, or nothing if the writer drops it."""
        small = self._small(writer)
        if small not in self._by_sample:
            self._by_sample[small] = self._written(writer, small)
        return self._by_sample[small]

    def _small(self, writer: Writer) -> bytes:
        if writer not in self._by_writer:
            self._effort.left -= 30 + len(self._spelled) / 3 if writer.faults else 10
            self._by_writer[writer] = _inside(writer, {self.name: self.sample})
        return self._by_writer[writer]

    def _written(self, writer: Writer, small: bytes) -> bytes:
        whole, sample = {self.name: self.value}, {self.name: self.sample}
        if whole == sample:
            return small
        nodes, size = self._measure.nodes, self._measure.size
        sample = writer.filtered(sample)
        for quick in QUICK_WRITERS:
            self._effort.left -= 5 + len(self._spelled) / 40
            if writer.respelled(quick(sample)[1:-1]) == small:
                self._effort.spend(nodes * (0.5 + writer.drops_members) + size / 150)
                return writer.respelled(quick(writer.filtered(whole))[1:-1])
        self._effort.spend(3 * nodes + size / 15)
        return _inside(writer, whole)


def _inside(writer: Writer, one_member: Any) -> bytes:
    text = writer.write(one_member)
    if text is None or writer.layout is None:
        raise OutOfReach
    head, _, tail = writer.layout
    return text[len(head) : -len(tail)]
