"""Pairs the calls whose fingerprint was not logged, by showing what was hashed for each."""

from collections.abc import Iterator
from itertools import repeat

from samebytes.traffic.auditing.logged_values import NO_DIGEST
from samebytes.traffic.auditing.pairing import Pairs, Request
from samebytes.traffic.auditing.sent_calls import SentCalls
from samebytes.traffic.explaining.explainer import (
    EFFORT,
    FULL_EFFORT,
    Explainer,
    Sent,
    is_within_reach,
)
from samebytes.traffic.explaining.proof import Explanation

# By request and logged value. None where a search found nothing.
Proofs = dict[tuple[Request, str | None], Explanation | None]

# Each search that finds nothing uses one up.
EFFORTS = [4 * EFFORT, *[EFFORT] * 4, *[EFFORT // 16] * 60]
MOST_FOR_THE_CATALOGUE = 4  # searches of it that find nothing
_MOST_NOTICED = 200


def pair_and_explain(sent: SentCalls, pairs: Pairs, diagnose_all: bool) -> Proofs:
    explainer = Explainer()
    for request in sent.kept[:_MOST_NOTICED]:
        explainer.notice(_sent(request))
    waiting: dict[Request, list[int]] = {}
    for call, request in sent.by_number.items():
        if call not in pairs.values and request.text is not None:
            waiting.setdefault(request, []).append(call)
    if not diagnose_all:
        waiting = {r: calls for r, calls in waiting.items() if is_within_reach(_sent(r))}
    # A small body is the quickest to explain, and teaches what to try on the large ones.
    waiting = dict(sorted(waiting.items(), key=lambda item: len(item[0].text or b"")))
    efforts = repeat(FULL_EFFORT) if diagnose_all else iter(EFFORTS)
    found = _by_edits(explainer, pairs, waiting, efforts)
    pairs.pair_the_rest()

    proofs: Proofs = {(request, e.logged): e for request, e in found.items() if e}
    failures = 0
    for request, calls in waiting.items():
        for value in map(pairs.values.get, calls):
            if value is None or value == NO_DIGEST or (request, value) in proofs:
                continue
            if diagnose_all or failures < MOST_FOR_THE_CATALOGUE:
                proofs[request, value] = explainer.by_catalogue(_sent(request), value, diagnose_all)
                failures += not proofs[request, value]
            elif request in found:
                proofs[request, value] = None
    return proofs


def _by_edits(
    explainer: Explainer, pairs: Pairs, waiting: dict[Request, list[int]], efforts: Iterator[int]
) -> dict[Request, Explanation | None]:
    found: dict[Request, Explanation | None] = {}
    tried_with: dict[Request, frozenset[str]] = {}
    effort = next(efforts, 0)
    for request, calls in [*waiting.items()] * 2:  # again, with what later calls have taught
        if not effort or found.get(request) or tried_with.get(request) == explainer.lessons:
            continue
        if offered := pairs.on_offer(calls[0]):
            tried_with[request] = explainer.lessons
            found[request] = proof = explainer.by_edits(_sent(request), offered, effort)
            if proof is None:
                effort = next(efforts, 0)
            else:
                for call in calls:
                    pairs.take(call, proof.logged)
    return found


def _sent(request: Request) -> Sent:
    return Sent(request.text or b"", request.url, request.due is not None)
