"""Choosing which vectors to run, with which operations."""

from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from samebytes.reference.operations import OPS_OF_KIND, Input
from samebytes.reference.outcome import REFUSED
from samebytes.suite.load import Suite, Vector, input_of


class Case(NamedTuple):
    """One vector under one operation."""

    vector: Vector
    op: str

    @property
    def input(self) -> Input:
        return input_of(self.vector["input"])

    @property
    def expected(self) -> Any:
        expect = self.vector["expect"]
        if "refused" in expect:
            return REFUSED
        if self.op == "canonicalize":
            return expect["canonical"].encode()
        return expect["fingerprint" if self.op == "fingerprint" else "result"]


def cases_of(suite: Suite, ops: Collection[str]) -> list[Case]:
    return [
        Case(vector, op)
        for kind, vectors in suite.vectors.items()
        for vector in vectors
        for op in OPS_OF_KIND[kind]
        if op in ops
    ]


def group_of(vector_id: str) -> str:
    return vector_id.partition("/")[0]


def is_selected(vector_id: str, only: Sequence[str], skip: Sequence[str]) -> bool:
    """A glob matches a vector's id, or the name of its group."""

    def matches(globs: Sequence[str]) -> bool:
        names = (vector_id, group_of(vector_id))
        return any(fnmatchcase(name, glob) for glob in globs for name in names)

    return (not only or matches(only)) and not matches(skip)
