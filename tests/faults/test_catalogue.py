import json
import re

import pytest
from faults.answers import having, ops_of, questions, small_questions
from hypothesis import given
from hypothesis import strategies as st
from strategies import any_doubles, texts, values
from tools.faults_page import PAGE, page

from samebytes.faults.entries.catalogue import FAULTS, TOPICS, adding, conflicting
from samebytes.faults.entries.recipes import RECIPES
from samebytes.reference.operations import OPERATIONS
from samebytes.reference.outcome import REFUSED, right_outcome
from samebytes.suite.clauses import clauses

documents = st.builds(
    lambda value: json.dumps(value).encode(), values(any_doubles | st.integers(-(2**70), 2**70))
)
pieces = (
    b'{ } [ ] , : " "a" \\ \\ud800 \\udc00 - 0 1 . e 400 NaN null \xff \xef\xbb\xbf /* */'.split()
)
damaged = st.lists(st.sampled_from(pieces), max_size=8).map(b"".join)
sources = st.text(":aA\u03a3\u0130 ", max_size=5) | st.just("Prefix")
fragments = st.lists(st.fixed_dictionaries({"source": sources, "content": texts}), max_size=5)
requests = st.fixed_dictionaries({"fragments": fragments, "tool_serial": st.none() | texts})
chains = st.lists(
    st.fixed_dictionaries({"source": st.sampled_from("abcd"), "content": st.sampled_from("xy")}),
    max_size=4,
).map(lambda some: right_outcome("chain", {"fragments": some, "tool_serial": None}))
pairs = st.fixed_dictionaries({"current": chains, "previous": st.none() | chains})
asked = st.one_of(
    st.tuples(st.sampled_from(["canonicalize", "fingerprint"]), documents),
    st.tuples(st.just("canonicalize"), damaged),
    st.tuples(st.just("chain"), requests),
    st.tuples(st.sampled_from(["invalidation", "divergence"]), pairs),
)


@given(st.lists(asked, min_size=3, max_size=3))
def test_with_no_faults_the_model_is_the_reference(some):
    for op, question in some:
        assert having()(op, question) == right_outcome(op, question)


@pytest.mark.parametrize("op", OPERATIONS)
def test_with_no_faults_the_model_passes_the_suite(op):
    assert [having()(op, q) for _, q, _ in questions(op)] == [right for *_, right in questions(op)]


@given(asked, st.lists(st.sampled_from(list(FAULTS)), min_size=20, max_size=40))
def test_faults_compose_into_an_implementation_that_answers(question, names):
    outcome = having(*adding(frozenset(), names))(*question)
    kinds = {
        "canonicalize": bytes,
        "fingerprint": str,
        "chain": list | dict,
        "invalidation": str | None,
        "divergence": dict | None,
    }
    assert outcome is REFUSED or isinstance(outcome, kinds[question[0]])


@pytest.mark.parametrize("name", FAULTS)
def test_a_vector_of_its_level_catches_each_fault(name):
    answer = having(name)

    def is_caught(level):
        asked = ((op, *each) for op in ops_of(name) for each in small_questions(op) + questions(op))
        return any(answer(op, q) != right for op, its, q, right in asked if its == level)

    assert FAULTS[name].level == next(filter(is_caught, ["must", "should"]), None)


def test_entries_are_well_formed():
    assert len(FAULTS) == sum(map(len, TOPICS.values()))
    assert len(FAULTS) == len({fault.cause for fault in FAULTS.values()})
    for fault in FAULTS.values():
        assert re.fullmatch("[a-z0-9]+(-[a-z0-9]+)+", fault.name)
        assert re.fullmatch(r"[A-Z].*\.", fault.cause)
        assert fault.level == clauses()[fault.clause].level


def test_every_fault_has_a_fix_that_names_no_language():
    languages = {language for fault in FAULTS.values() for language in fault.fixes} - {"Any"}
    words = [*languages, "ECMAScript", ".NET", "jsonb", "Gson", "Jackson", "strtod", "strlen"]
    named = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, words))})(?!\w)")
    assert [name for name, fault in FAULTS.items() if named.search(fault.fixes["Any"])] == []
    assert {recipe.language for recipe in RECIPES} <= languages


def test_a_fault_of_a_recipe_is_not_hypothetical():
    assert [name for r in RECIPES for name in r.faults if FAULTS[name].is_hypothetical] == []


def test_no_recipe_holds_rival_faults():
    for recipe in RECIPES:
        assert not any(conflicting(name) & recipe.faults for name in recipe.faults)


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run: nox -s vectors"
