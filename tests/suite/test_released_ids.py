"""A released id keeps its meaning (spec/conformance.md). released.tsv remembers each one."""

import pytest
from suite.stored import MANIFEST, PAIRS, VECTORS
from support import ROOT
from tools import fill_vectors

BY_ID = {each["id"]: each for each in (*VECTORS, *PAIRS)}
RELEASED = fill_vectors.read_ledger(ROOT)
WITHDRAWN = MANIFEST["withdrawn"]
MUST, SHOULD = "numbers/whole-float", "parsing/repeated-name"


def broken_promises(vectors, withdrawn):
    broken = dict.fromkeys({*vectors, *withdrawn} - set(RELEASED), "is not in the ledger")
    for name, (level, digest) in RELEASED.items():
        if name not in vectors:
            if name not in withdrawn:
                broken[name] = "vanished without being withdrawn"
        elif name in withdrawn:
            broken[name] = "is withdrawn but still there"
        elif fill_vectors.ledger_row(vectors[name])[1] != digest:
            broken[name] = "changed its input or expectation"
        elif (level, vectors[name].get("level")) == ("should", "must"):
            broken[name] = "tightened its level"
    return broken


def changed(name, **members):
    return BY_ID | {name: BY_ID[name] | members}


def test_every_released_id_is_as_it_was():
    assert broken_promises(BY_ID, WITHDRAWN) == {}


@pytest.mark.parametrize(
    ("name", "members", "complaint"),
    [
        (MUST, {"input": {"json": '{"temperature":1.00}'}}, "changed its input or expectation"),
        (MUST, {"expect": {"refused": "invalid-json"}}, "changed its input or expectation"),
        (SHOULD, {"level": "must"}, "tightened its level"),
    ],
)
def test_a_change_of_meaning_is_caught(name, members, complaint):
    assert broken_promises(changed(name, **members), WITHDRAWN) == {name: complaint}


def test_a_new_note_or_a_looser_level_is_allowed():
    assert broken_promises(changed(MUST, note="Reworded.", level="should"), WITHDRAWN) == {}


def test_a_vector_leaves_only_by_being_withdrawn():
    rest = {name: vector for name, vector in BY_ID.items() if name != MUST}
    assert broken_promises(rest, WITHDRAWN) == {MUST: "vanished without being withdrawn"}
    assert broken_promises(rest, [*WITHDRAWN, MUST]) == {}
    assert broken_promises(BY_ID, [*WITHDRAWN, MUST]) == {MUST: "is withdrawn but still there"}


def test_a_new_vector_has_to_enter_the_ledger():
    more = BY_ID | {"numbers/unheard-of": BY_ID[MUST]}
    assert broken_promises(more, WITHDRAWN) == {"numbers/unheard-of": "is not in the ledger"}
