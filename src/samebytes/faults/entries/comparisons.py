"""`invalidation` and `divergence`."""

from collections.abc import Callable

from samebytes.faults.entries.fault import Change, Fault, replace, wrap
from samebytes.faults.model.steps import Chains, Parting, differences, vanished
from samebytes.reference.chain import TOOL_SCHEMAS

_ORDER = {"Any": "Look through `current` in order, and only then through `previous`."}
_CLAUSES = {"Any": "Try DIV-3 to DIV-8 in order, and take the first that fits."}

Cause = tuple[str, str]


def _parts_at(pick: Callable[[Chains], list[int]]) -> Change:
    return replace("parting", lambda chains: next(iter(pick(chains)), None))


def _by_digest(chains: Chains) -> list[int]:
    return differences(chains.now.values(), chains.before.values())


def _added_first(at: Parting, usual: Cause) -> Cause:
    return ("added", at.c) if at.c is not None and at.c not in at.before else usual


def _blame_the_end(at: Parting, usual: Cause, kind: str) -> Cause:
    missing, present = (at.c, at.p) if kind == "removed" else (at.p, at.c)
    return (kind, present) if missing is None and present is not None else usual


ENTRIES = [
    Fault(
        "null-previous-as-empty",
        "INV-1",
        "A null previous chain is treated as an empty one.",
        replace("previous", lambda chain: chain or []),
        {"Any": "Answer null when there is no previous chain."},
    ),
    Fault(
        "empty-previous-as-null",
        "INV-1",
        "An empty previous chain is treated as null.",
        replace("previous", lambda chain: chain or None),
        {
            "Any": "Test for null, not for emptiness.",
            "Python": "Test `previous is None`.",
            "Go": "Test `previous == nil`, not its length.",
        },
    ),
    Fault(
        "compares-prefix-link",
        "INV-4",
        "The prefix link is compared like any other.",
        replace("compared", list),
        {"Any": "Drop the link named `prefix` from both chains first."},
    ),
    Fault(
        "ignores-tools-link",
        "INV-2",
        "The tools' link is left out of the comparison.",
        wrap("compared", lambda _, links: [link for link in links if link[0] != TOOL_SCHEMAS]),
        {"Any": "Treat `tool_schemas` like any other name."},
    ),
    Fault(
        "compares-in-name-order",
        "INV-2",
        "Links are compared in order of name, not in the chain's order.",
        wrap("compared", lambda _, links: sorted(links)),
        {"Any": "Keep the links in a list, not a sorted map."},
    ),
    Fault(
        "ignores-new-names",
        "INV-2",
        "A name that is new in the current chain is not reported.",
        wrap("changed", lambda chains, names: [name for name in names if name in chains.before]),
        {"Any": "Count a name that `previous` lacks as changed."},
    ),
    Fault(
        "new-names-after-changed",
        "INV-2",
        "A changed name is reported before an earlier new one.",
        wrap("changed", lambda chains, names: sorted(names, key=lambda n: n not in chains.before)),
        _ORDER,
    ),
    Fault(
        "changes-in-previous-order",
        "INV-2",
        "Changes are looked for in the order of the previous chain.",
        wrap(
            "changed", lambda chains, names: sorted(names, key=[*chains.before, *chains.now].index)
        ),
        _ORDER,
    ),
    Fault(
        "reports-last-change",
        "INV-2",
        "The last changed name is reported, not the first.",
        wrap("changed", lambda _, names: names[::-1]),
        {"Any": "Stop at the first."},
    ),
    Fault(
        "invalidation-by-position",
        "INV-2",
        "The invalidation compares links by position, not by name.",
        replace(
            "changed",
            lambda c: [
                n
                for i in differences(c.now.items(), c.before.items())
                for n in list(c.now)[i : i + 1]
            ],
        ),
        {"Any": "Look each name up in `previous`; position is for `divergence`."},
    ),
    Fault(
        "ignores-vanished-names",
        "INV-3",
        "A name that has vanished is not reported.",
        replace("vanished", lambda _: []),
        _ORDER,
    ),
    Fault(
        "reports-last-vanished",
        "INV-3",
        "The last vanished name is reported, not the first.",
        replace("vanished", lambda chains: vanished(chains)[::-1]),
        {"Any": "Stop at the first."},
    ),
    Fault(
        "vanished-before-changed",
        "INV-3",
        "A vanished name is reported before a changed one.",
        replace("suspects", lambda both: both[1] + both[0]),
        _ORDER,
    ),
    Fault(
        "empty-name-as-null",
        "INV-2",
        "The empty name is reported as null.",
        wrap("reason", lambda _, name: name or None),
        {"Any": "Test for null, not for truth.", "Go": "Return a `*string`."},
    ),
    Fault(
        "no-reason-as-empty-name",
        "INV-4",
        "When no name differs, the answer is the empty string, not null.",
        replace("reason", lambda names: next(iter(names), "")),
        {"Any": "Answer null; the empty string is a name.", "Go": "Return a `*string`."},
    ),
    Fault(
        "divergence-compares-names",
        "DIV-1",
        "A renamed link counts as a divergence, though its digest is the same.",
        _parts_at(lambda chains: differences(chains.now.items(), chains.before.items())),
        {"Any": "Find the index from the digests alone."},
    ),
    Fault(
        "divergence-stops-at-shorter",
        "DIV-2",
        "A chain that only ends earlier than the other is not seen to diverge.",
        _parts_at(lambda chains: [i for i in _by_digest(chains) if i < min(map(len, chains))]),
        {"Any": "Walk to the end of the longer chain.", "Python": "Use `zip_longest`, not `zip`."},
    ),
    Fault(
        "divergence-at-last-difference",
        "DIV-2",
        "The index is that of the last difference, not the first.",
        _parts_at(lambda chains: _by_digest(chains)[::-1]),
        {"Any": "Stop at the first."},
    ),
    Fault(
        "index-from-one",
        "DIV-2",
        "The index is counted from 1.",
        wrap("report", lambda _, report: {**report, "index": report["index"] + 1}),
        {"Any": "Count from 0."},
    ),
    Fault(
        "index-zero-omitted",
        "DIV-2",
        "An index of 0 is left out of the answer.",
        wrap("report", lambda _, report: {k: v for k, v in report.items() if v != 0}),
        {"Any": "Always write `index`.", "Go": "Remove `omitempty` from the field."},
    ),
    Fault(
        "added-before-removed",
        "DIV-4",
        "Where one name replaces another, the new one is reported as added.",
        wrap("cause", _added_first),
        _CLAUSES,
    ),
    Fault(
        "early-end-blames-that-link",
        "DIV-6",
        "When the current chain ends early, the link there is blamed though its name remains.",
        wrap("cause", lambda at, usual: _blame_the_end(at, usual, "removed")),
        {"Any": "Name the first link of `previous` that `current` lacks."},
    ),
    Fault(
        "late-end-blames-that-link",
        "DIV-7",
        "When the previous chain ends early, the link there is blamed though its name is not new.",
        wrap("cause", lambda at, usual: _blame_the_end(at, usual, "added")),
        {"Any": "Name the first link of `current` that `previous` lacks."},
    ),
    Fault(
        "moved-names-previous",
        "DIV-8",
        "A move is reported with the previous chain's name.",
        wrap("cause", lambda at, usual: ("moved", at.p) if usual[0] == "moved" else usual),
        {"Any": "Name the link of `current`."},
    ),
    Fault(
        "moved-as-changed",
        "DIV-8",
        "A move is reported as a change.",
        wrap("cause", lambda _, usual: ("changed", usual[1]) if usual[0] == "moved" else usual),
        _CLAUSES,
    ),
]
