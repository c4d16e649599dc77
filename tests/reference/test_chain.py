import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samebytes import InputError, divergence, invalidation_reason, prefix_chain

chains = st.builds(
    prefix_chain,
    st.lists(st.tuples(st.sampled_from(["A", "B", "x::C", ""]), st.sampled_from("12")), max_size=4),
    st.sampled_from([None, "1", "2"]),
)


def prefix(chain):
    return chain[-1]["digest"] if chain else None


def as_mapping(chain):
    return {link["name"]: link["digest"] for link in chain}


@given(chains, chains)
def test_divergence_is_null_exactly_when_the_prefixes_agree(current, previous):
    assert (divergence(current, previous) is None) == (prefix(current) == prefix(previous))


@given(chains, chains)
def test_invalidation_is_null_exactly_when_each_name_has_the_same_digest(current, previous):
    same = as_mapping(current[:-1]) == as_mapping(previous[:-1])
    assert (invalidation_reason(current, previous) is None) == same


@given(chains, chains)
def test_a_chain_may_be_a_mapping(current, previous):
    for compare in (divergence, invalidation_reason):
        assert compare(as_mapping(current), as_mapping(previous)) == compare(current, previous)


def test_fragments_may_be_pairs_or_objects_from_any_iterable():
    chain = prefix_chain(iter([("A::Memory", "1"), {"content": "2", "source": "memory"}]))
    assert chain[0] == {"name": "memory", "digest": hashlib.sha256(b"1\n\n2").hexdigest()}


@pytest.mark.parametrize(
    ("call", "code", "pointer"),
    [
        (lambda: prefix_chain([("X::Prefix", "")]), "reserved-category", "/fragments/0/source"),
        (lambda: prefix_chain([("\ud800::A", "")]), "lone-surrogate", "/fragments/0/source"),
        (lambda: prefix_chain([("a", "\ud800")]), "lone-surrogate", "/fragments/0/content"),
        (lambda: prefix_chain([], "\ud800"), "lone-surrogate", "/tool_serial"),
        (lambda: prefix_chain([], [{"name": "tool"}]), "invalid-chain", "/tool_serial"),
        (lambda: prefix_chain([("a", None)]), "invalid-chain", "/fragments/0/content"),
        (lambda: prefix_chain(["ab"]), "invalid-chain", "/fragments/0"),
        (lambda: prefix_chain([{"a": "1", "b": "2"}]), "invalid-chain", "/fragments/0"),
        (lambda: prefix_chain({"ab": "text"}), "invalid-chain", "/fragments"),
        (lambda: prefix_chain(None), "invalid-chain", "/fragments"),
        (lambda: divergence(None, None), "invalid-chain", "/current"),
        (
            lambda: divergence([], [{"name": "a", "digest": "1"}] * 2),
            "invalid-chain",
            "/previous/1",
        ),
        (lambda: invalidation_reason({"a": 1}, []), "invalid-chain", "/current/0"),
    ],
)
def test_bad_input_has_a_code_and_a_place(call, code, pointer):
    with pytest.raises(InputError) as caught:
        call()
    assert (caught.value.code, caught.value.pointer) == (code, pointer)
