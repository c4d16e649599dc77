"""Pairs the calls whose fingerprint was not logged, by finding what was hashed for each."""

from collections.abc import Mapping
from itertools import islice

from samebytes.audit.matching import Pairs
from samebytes.audit.sent_calls import Request
from samebytes.audit.verify import MOST_NOTICED
from samebytes.diagnosis.explainer import Explainer, Sent
from samebytes.diagnosis.explanation import Explanation
from samebytes.logs.named_values import NO_DIGEST
from samebytes.values.pointers import text_without

# By request and logged value. None where a search found nothing.
Explanations = dict[tuple[Request, str | None], Explanation | None]


def pair_and_explain(
    calls: Mapping[int, Request], pairs: Pairs, ignore: tuple[str, ...], thorough: bool
) -> Explanations:
    def sent(request: Request) -> Sent:
        text = text_without(request.body.text or b"", ignore)
        return Sent(text, request.url, request.right is not None, request.body.order_is_known)

    explainer = Explainer(thorough)
    for request in islice((r for r in calls.values() if r.body.text), MOST_NOTICED):
        explainer.notice(sent(request))
    # A small body is the quickest to explain, and shows what to try on the large ones.
    waiting = [call for call in pairs.unpaired() if calls[call].body.text]
    waiting.sort(key=lambda call: len(calls[call].body.text or b""))

    fingerprints = {request.right for request in calls.values()}
    explanations: Explanations = {}
    searched: dict[Request, Explanation | None] = {}
    for call in waiting:
        request = calls[call]
        if request not in searched:
            can_search = explainer.can_search(sent(request))
            free = pairs.free_hashes(call)
            # Another call's fingerprint was most likely just logged in the wrong place.
            found = explainer.explain(sent(request), free, briefly=fingerprints.issuperset(free))
            if can_search or found:
                searched[request] = found
        if found := searched.get(request):
            explanations[request, found.logged] = found
            pairs.take(call, found.logged)
    for call in [call for call in waiting if call not in pairs.values]:
        # A later call may have shown what this one could not.
        if found := explainer.explain_as_before(sent(calls[call]), pairs.free_hashes(call)):
            explanations[calls[call], found.logged] = found
            pairs.take(call, found.logged)

    pairs.pair_the_rest()
    for call in waiting:
        request, value = calls[call], pairs.values.get(call)
        is_open = request in searched and (request, value) not in explanations
        if is_open and value and value != NO_DIGEST and value not in fingerprints:
            explanations[request, value] = explainer.explain_by_several_faults(sent(request), value)
    return explanations
