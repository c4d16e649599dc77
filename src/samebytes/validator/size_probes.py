"""Running the size probes (spec/probes.md)."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from samebytes.suite.probes import Probe, probes
from samebytes.targets.protocol import Breakdown, Reply, request_id
from samebytes.targets.target import GaveUp
from samebytes.validator.reports.document import Result, result_of
from samebytes.validator.trials import Examiner, Trial


def probe_trials(
    examiner: Examiner, ops: Collection[str], wanted: Collection[str]
) -> Iterator[tuple[Trial, Result]]:
    too_slow: set[str] = set()
    for probe in _built_ahead(probes(ops)) if wanted else ():
        if probe.id not in wanted or probe.op in too_slow:
            continue
        sent = examiner.conditions.sent(probe.input)
        try:
            reply = examiner.target.ask(request_id(probe.id, probe.op), probe.op, sent)
        except Breakdown as breakdown:
            reply = Reply(failure=breakdown.failure, detail=str(breakdown))
        except GaveUp:
            return
        if reply.failure == "timeout":  # a larger one would only take longer
            too_slow.add(probe.op)
        trial = examiner.judged(probe.op, probe.input, reply, probe.expected)
        yield trial, _probe_result(probe, trial, examiner.target.secrets)


def _built_ahead(unbuilt: Iterator[Probe]) -> Iterator[Probe]:
    """Each is built while the target works on the one before."""
    with ThreadPoolExecutor(1) as builder:
        coming = builder.submit(next, unbuilt, None)
        while probe := coming.result():
            coming = builder.submit(next, unbuilt, None)
            yield probe


def _probe_result(probe: Probe, trial: Trial, secrets: Sequence[str]) -> Result:
    note = f"Input of {probe.size:,} bytes, as spec/probes.md builds it."
    vector: Any = {"id": probe.id, "level": "must", "note": note, "clauses": []}
    return result_of(vector, trial, secrets) | {"bytes": probe.size}
