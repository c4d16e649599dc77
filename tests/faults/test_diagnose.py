import hashlib
import json
import random

import pytest
from faults.answers import CHAIN_OPS, findings, having, observe, ops_of, questions

from samebytes.faults.diagnosis.diagnose import Observation, diagnose
from samebytes.faults.entries.catalogue import FAULTS, TOPICS
from samebytes.reference.operations import OPERATIONS
from samebytes.reference.outcome import REFUSED, right_outcome


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_alone_is_diagnosed_as_itself(name):
    for ops in [CHAIN_OPS] if ops_of(name) == CHAIN_OPS else [[op] for op in ops_of(name)]:
        seen = observe(having(name), *ops)
        rights = [right for op in ops for *_, right in questions(op)]
        expected = [
            () if s.outcome == right else (name,) for s, right in zip(seen, rights, strict=True)
        ]
        assert any(expected)
        assert diagnose(seen) == expected


@pytest.mark.parametrize("seed", range(8))
def test_several_faults_are_found_from_hashes(seed):
    pick = random.Random(seed).choice
    topics = ["Key order", "Number format", "Strings", "Layout", "Altered text", "Parsing"]
    names = {pick(TOPICS[topic]).name for topic in topics} | {"hash-without-prefix"}
    named, unexplained = findings(observe(having(*names), "fingerprint"))
    assert unexplained == []
    assert named <= names  # one fault can hide another
    assert len(named) >= len(names) - 1


@pytest.mark.parametrize("seed", range(8))
def test_several_chain_faults_are_found(seed):
    pick = random.Random(seed).choice
    names = {pick(TOPICS[topic]).name for topic in ["Categories", "Chains", "Comparing chains"]}
    assert findings(observe(having(*names), *CHAIN_OPS)) == (names, [])


def test_faults_are_found_when_no_answer_is_right():
    names = {"spaces-after-separators", "escapes-non-ascii", "final-newline", "hashes-utf-16"}
    names |= {"hash-without-prefix", "hash-upper-case"}
    assert findings(observe(having(*names), "fingerprint")) == (names, [])


def test_right_answers_get_no_faults():
    assert findings(observe(right_outcome, *OPERATIONS)) == (set(), [])


def test_right_answers_rule_a_fault_out():
    slip = Observation("canonicalize", b"[2.0]", b"[2.0]")
    assert diagnose([slip]) == [("keeps-point-zero",)]
    assert diagnose([slip, *observe(right_outcome, "canonicalize")])[0] == ()


def test_an_unknown_fault_is_not_taken_for_one_that_it_resembles():
    def rounds_to_7_places(_, text):
        rounded = json.loads(text, parse_float=lambda number: round(float(number), 7))
        return right_outcome("canonicalize", json.dumps(rounded).encode())

    valid = [text for _, text, right in questions("canonicalize") if right is not REFUSED]
    seen = [Observation("canonicalize", text, rounds_to_7_places(None, text)) for text in valid]
    named, unexplained = findings(seen)
    assert named == set()
    assert unexplained


def test_suspects_settle_a_tie_and_are_not_named_without_need():
    seen = [Observation("canonicalize", b"[2.0]", b"[2.0]")]
    suspects = ["adds-point-zero", "escapes-html", "no-such-fault"]
    assert diagnose(seen, suspects) == [("adds-point-zero",)]


def test_a_lone_refusal_is_named_only_if_one_fault_fits():
    def of(text):
        return diagnose([Observation("canonicalize", text, REFUSED)])[0]

    assert of(b"9007199254740994") == ("refuses-large-integers",)
    assert of(b"[9007199254740994, -0]") == ()
    assert of(b"[100000000000000000000]") == ()
    assert of(b"null") == ()


@pytest.mark.parametrize(
    "constant",
    [REFUSED, None, b"null", b"{}", "", [], right_outcome("fingerprint", b"0")],
    ids=repr,
)
def test_a_constant_answer_gets_no_causes(constant):
    assert not any(diagnose(observe(lambda *_: constant, *OPERATIONS)))


def test_refusals_at_random_get_no_causes():
    chance = random.Random(1).random

    def answer(op, given):
        return REFUSED if chance() < 0.5 else right_outcome(op, given)

    assert not any(diagnose(observe(answer, "canonicalize")))


def test_garbage_is_unexplained():
    pick = random.Random(2).choice

    def answer(op, given):
        digest = hashlib.sha256(b"salt" + repr(given).encode())
        if op in CHAIN_OPS:
            return pick([None, "system", 7, [[]], {"index": 0}, REFUSED])
        return digest.digest() if op == "canonicalize" else "sha256:" + digest.hexdigest()

    assert not any(diagnose(observe(answer, *OPERATIONS)))


def test_input_of_any_shape_is_survived():
    inputs = [b"[" * 2_000, b'"' * 501, b"1" * 5_000, b"\xff", {}, {"fragments": 3}]
    seen = [Observation(op, given, [1.5]) for op in [*OPERATIONS, "other"] for given in inputs]
    assert diagnose(seen) == [()] * len(seen)
