"""Choosing which vectors to run, with which operations."""

import json
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from samebytes.reference.operations import OPS_OF_KIND, Input
from samebytes.reference.outcome import REFUSED
from samebytes.suite.load import Suite, Vector, input_of
from samebytes.suite.probes import PROBE_IDS
from samebytes.system.problem import Problem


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
        if self.op == "outline":
            return json.loads(expect["outline"])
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


def selected(
    suite: Suite,
    ops: Collection[str],
    only: Sequence[str],
    skip: Sequence[str],
    or_probes: bool = False,
) -> list[Case]:
    """A mistyped `only` is refused, or CI would stay green without its vectors."""
    for glob in unmatched(suite, only):
        raise Problem(f"--only {glob} matches no vector and no group")
    cases = [
        case
        for case in cases_of(suite, ops)
        if _matches(case.vector["id"], only or ["*"]) and not _matches(case.vector["id"], skip)
    ]
    if not cases and not (or_probes and selected_probes(suite, only, skip, False)):
        raise Problem(f"no vector of {', '.join(ops)} is selected")
    return cases


def selected_probes(
    suite: Suite, only: Sequence[str], skip: Sequence[str], is_whole: bool
) -> list[str]:
    """They run with the whole suite, or when they are asked for by name."""
    named = [glob for glob in only if glob.startswith("probes")]
    return [
        name
        for name in _probe_ids(suite)
        if (is_whole or _matches(name, named)) and not _matches(name, skip)
    ]


def unmatched(suite: Suite, globs: Sequence[str]) -> list[str]:
    ids = [vector["id"] for vectors in suite.vectors.values() for vector in vectors]
    names = (*ids, *suite.withdrawn, *PROBE_IDS)
    return [glob for glob in globs if not any(_matches(name, [glob]) for name in names)]


def _probe_ids(suite: Suite) -> tuple[str, ...]:
    has_probes = suite.version and tuple(map(int, suite.version.split("."))) >= (1, 1)
    return PROBE_IDS if has_probes else ()


def _matches(vector_id: str, globs: Sequence[str]) -> bool:
    """A glob matches a vector's id, or the name of its group."""
    names = (vector_id, group_of(vector_id))
    return any(fnmatchcase(name, glob) for glob in globs for name in names)
