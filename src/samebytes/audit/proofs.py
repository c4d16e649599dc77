"""Pairs the calls whose fingerprint was not logged, by showing what was hashed for each."""

from collections.abc import Iterator
from itertools import islice, repeat

from samebytes.audit.matching import Pairs, Request
from samebytes.audit.sent_calls import SentCalls
from samebytes.diagnosis.explaining.explainer import (
    EFFORT,
    FULL_EFFORT,
    Explainer,
    Sent,
    is_within_reach,
)
from samebytes.diagnosis.explaining.proof import Explanation
from samebytes.logs.named_values import NO_DIGEST

# By request and logged value. None where a search found nothing.
Proofs = dict[tuple[Request, str | None], Explanation | None]

# Each search that finds nothing uses one up.
_BRIEF = EFFORT // 16
EFFORTS = [4 * EFFORT, *[EFFORT] * 4, *[_BRIEF] * 60]
MOST_FOR_THE_CATALOGUE = 4  # searches of it that find nothing
MOST_SEARCHED = 1000  # bodies, since even a search that succeeds takes milliseconds
_MOST_NOTICED = 200
_MOST_LOOKED_AT = 16  # of the values on offer


def pair_and_explain(sent: SentCalls, pairs: Pairs, diagnose_all: bool) -> Proofs:
    explainer = Explainer()
    for request in sent.kept[:_MOST_NOTICED]:
        explainer.notice(_sent(request))
    waiting: dict[Request, list[int]] = {}
    for call, request in sent.by_number.items():
        if call not in pairs.values and request.text is not None:
            waiting.setdefault(request, []).append(call)
    # A small body is the quickest to explain, and teaches what to try on the large ones.
    waiting = dict(sorted(waiting.items(), key=lambda item: len(item[0].text or b"")))
    if not diagnose_all:
        within = (item for item in waiting.items() if is_within_reach(_sent(item[0])))
        waiting = dict(islice(within, MOST_SEARCHED))
    efforts = repeat(FULL_EFFORT) if diagnose_all else iter(EFFORTS)
    found = _by_edits(explainer, pairs, waiting, efforts)
    pairs.pair_the_rest()

    proofs: Proofs = {(request, e.logged): e for request, e in found.items() if e}
    failed: set[str] = set()
    for request, calls in waiting.items():
        for value in map(pairs.values.get, calls):
            if value is None or value == NO_DIGEST or (request, value) in proofs:
                continue
            is_worth_it = len(failed) < MOST_FOR_THE_CATALOGUE and value not in failed
            if value not in pairs.owners and (diagnose_all or is_worth_it):
                proofs[request, value] = explainer.by_catalogue(_sent(request), value, diagnose_all)
                failed.update(() if proofs[request, value] else [value])
            elif request in found:
                proofs[request, value] = None
    return proofs


def _by_edits(
    explainer: Explainer, pairs: Pairs, waiting: dict[Request, list[int]], efforts: Iterator[int]
) -> dict[Request, Explanation | None]:
    found: dict[Request, Explanation | None] = {}
    tried_with: dict[Request, frozenset[str]] = {}
    matched = set(pairs.values.values())
    swapped = pairs.owners.keys() - matched  # right for one call, and logged under another's case
    unlikely = set(pairs.owners)  # and each value that was sought alone, in vain
    effort = next(efforts, 0)
    for request, calls in [*waiting.items()] * 2:  # again, with what later calls have taught
        if not effort or found.get(request) or tried_with.get(request) == explainer.lessons:
            continue
        offered = pairs.on_offer(calls[0])
        if not swapped.issuperset(some := list(islice(offered, _MOST_LOOKED_AT))):
            is_brief = effort < FULL_EFFORT and unlikely.issuperset(some)
            allowed = min(effort, _BRIEF) if is_brief else effort
            tried_with[request] = explainer.lessons
            found[request] = proof = explainer.by_edits(_sent(request), offered, allowed)
            if proof is None:
                unlikely.update(some if len(some) == 1 else ())
                effort = next(efforts, 0)
            else:
                for call in calls:
                    pairs.take(call, proof.logged)
    return found


def _sent(request: Request) -> Sent:
    return Sent(request.text or b"", request.url, request.due is not None)
