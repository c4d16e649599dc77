import hashlib
import json
import random

import pytest
from faults.answers import CHAIN_OPS, findings, having, observe, ops_of, questions, small_questions

from samebytes.diagnosis.diagnose import Observation, diagnose
from samebytes.faults.entries.catalogue import FAULTS, TOPICS
from samebytes.reference.operations import OPERATIONS
from samebytes.reference.outcome import REFUSED, right_outcome


@pytest.mark.parametrize("name", [name for name, fault in FAULTS.items() if fault.searched])
def test_each_fault_alone_is_diagnosed_as_itself(name):
    for asking in (small_questions, questions):
        seen = observe(having(name), *ops_of(name), asking=asking)
        rights = [right for op in ops_of(name) for *_, right in asking(op)]
        wrong = [s.outcome != right for s, right in zip(seen, rights, strict=True)]
        if any(wrong):
            break
    assert any(wrong)
    # Right answers only rule faults out, so to leave out those to longer texts is no help.
    kept = [
        (s, (name,) if is_wrong else ())
        for s, is_wrong in zip(seen, wrong, strict=True)
        if is_wrong or len(s.input) <= 24
    ]
    assert diagnose([s for s, _ in kept]) == [names for _, names in kept]


def test_a_fault_outside_the_search_is_named_only_if_suspected():
    name = "overestimates-subnormal-exponent"
    seen = observe(having(name), "canonicalize")
    assert not any(diagnose(seen))
    assert set(diagnose(seen, [name])) == {(), (name,)}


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
    wrong = Observation("canonicalize", b"[2.0]", b"[2.0]")
    assert diagnose([wrong]) == [("keeps-point-zero",)]
    assert diagnose([wrong, *observe(right_outcome, "canonicalize")])[0] == ()


def test_an_unknown_fault_is_not_taken_for_one_that_it_resembles():
    def rounds_to_7_places(_, text):
        rounded = json.loads(text, parse_float=lambda number: round(float(number), 7))
        return right_outcome("canonicalize", json.dumps(rounded).encode())

    valid = [text for _, text, right in small_questions("canonicalize") if right is not REFUSED]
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
        accepted = Observation("canonicalize", b"[]", b"[]")
        return diagnose([Observation("canonicalize", text, REFUSED), accepted])[0]

    assert of(b"[9007199254740994]") == ("refuses-large-integers",)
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


def test_a_refusal_has_no_cause_while_nothing_is_accepted():
    assert diagnose([Observation("canonicalize", b"[9007199254740994]", REFUSED)]) == [()]


@pytest.mark.parametrize("step", [1, 3, 7])
def test_a_hasher_of_objects_alone_gets_no_fault_of_numbers(step):
    def answer(op, text):
        return right_outcome(op, text) if text.lstrip().startswith(b"{") else REFUSED

    named, _ = findings(observe(answer, "fingerprint")[::step])
    assert named <= {"refuses-top-level-scalars"}


def test_a_refusal_is_not_blamed_on_a_fault_that_refuses_nothing():
    # Rounding turns each of these to zero, which `refuses-underflow` would then refuse.
    refused = [b"[1e-400]", b"[2e-999]", b"[1e-7]", b"[3e-9]"]
    seen = [Observation("canonicalize", text, REFUSED) for text in refused]
    right = [Observation("canonicalize", text, text) for text in (b"[0.5]", b"[1e+30]")]
    named, _ = findings([*seen, *right])
    assert named <= {"refuses-underflow"}


def test_an_order_that_many_faults_give_needs_more_evidence():
    def by_value(text):
        members = sorted(json.loads(text).items(), key=lambda member: int(member[0]))
        written = json.dumps(dict(members), separators=(",", ":"))
        return Observation("canonicalize", text, written.encode())

    assert diagnose([by_value(b'{"9":1,"10":2,"100":3}')]) == [()]
    unsorted = b'{"top_p":1,"model":2,"n":3,"seed":4}'
    assert diagnose([Observation("canonicalize", unsorted, unsorted)]) == [("keys-unsorted",)]


@pytest.mark.parametrize("name", ["keys-unsorted", "sorts-top-level-only"])
def test_one_ordinary_request_shows_that_it_was_not_sorted(name):
    body = b'{"model":"m","messages":[{"role":"user","content":"hi"}]}'
    seen = Observation("fingerprint", body, having(name)("fingerprint", body))
    assert diagnose([seen]) == [(name,)]


def test_a_hypothetical_fault_is_named_only_if_no_other_fits():
    assert diagnose([Observation("canonicalize", b'{"metadata":1}', b"{}")]) == [
        ("drops-metadata",)
    ]
    # Nothing here tells `drops-empty-containers` from `drops-empty-members` or `drops-metadata`.
    assert diagnose([Observation("canonicalize", b'{"metadata":{}}', b"{}")]) == [()]


def test_known_bytes_give_many_faults_away_at_once():
    text = '{"a":"</\u00e9>","b":[1.0,1e10,-0.0,1e-7],"c":{},"d":null}'.encode()
    names = {"escapes-html", "escapes-slash", "upper-case-escapes", "spaces-after-separators"}
    names |= {"keeps-point-zero", "pads-exponent", "empty-object-as-array", "drops-null-members"}
    seen = [Observation("canonicalize", text, having(*names)("canonicalize", text))]
    assert findings(seen) == (names, [])


def test_hashes_rule_out_a_fault_that_bytes_suggest():
    wrong = Observation("canonicalize", b"[7.0]", b"[7.0]")
    assert not any(diagnose([wrong, *observe(right_outcome, "fingerprint")]))


def test_a_service_need_not_hash_the_bytes_that_it_shows():
    seen = observe(having("escapes-html"), "canonicalize")
    seen += observe(having("escapes-slash"), "fingerprint")
    named = {(s.op, names) for s, names in zip(seen, diagnose(seen), strict=True) if names}
    assert named == {("canonicalize", ("escapes-html",)), ("fingerprint", ("escapes-slash",))}


def test_an_unknown_fault_in_numbers_does_not_hide_known_ones():
    names = {"spaces-after-separators", "sorts-by-length"}

    def answer(op, text):
        is_number = text.strip()[:1].isdigit()
        return having(*names)(op, b'"%s?"' % text.strip() if is_number else text)

    assert findings(observe(answer, "fingerprint"))[0] == names


def test_a_fault_is_found_when_only_large_inputs_show_it():
    def asking(op):
        bodies = [json.dumps({"user": "u", "stop": [n] * 15_000}).encode() for n in range(2)]
        return [*((None, body, None) for body in bodies), (None, b"[]", None)]

    seen = observe(having("drops-user"), "fingerprint", asking=asking)
    assert diagnose(seen) == [("drops-user",), ("drops-user",), ()]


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
