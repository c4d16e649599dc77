import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run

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


def as_jsonb(mapping):
    """PostgreSQL keeps an object's names by length, and then by bytes."""
    return dict(sorted(mapping.items(), key=lambda item: (len(item[0]), item[0])))


def with_links_below(chain, **contents):
    """As insika 0.9.0 stores it: the categories below the breakpoint come after `prefix`."""
    return as_mapping(chain) | as_mapping(prefix_chain(list(contents.items()))[:-1])


STORES = [dict, as_jsonb, lambda mapping: dict(sorted(mapping.items()))]
stores = st.sampled_from(STORES)
below = st.dictionaries(st.sampled_from(["memory", "now", "session"]), st.sampled_from("34"))
# A reordered mapping cannot say which of two names with one digest stood first.
telling = chains.filter(lambda chain: len({link["digest"] for link in chain}) == len(chain) > 0)


@given(telling, telling, below, below, stores, stores)
def test_a_stored_chain_is_read_as_the_links_that_its_prefix_covers(
    current, previous, below_now, below_before, store_now, store_before
):
    now = store_now(with_links_below(current, **below_now))
    before = store_before(with_links_below(previous, **below_before))
    for compare in (divergence, invalidation_reason):
        assert compare(now, before) == compare(current, before) == compare(current, previous)


def test_a_list_may_have_links_after_its_prefix_too():
    chain = prefix_chain([("Prompt", "1")], "[]")
    stored = [*chain, {"name": "memory", "digest": "0" * 64}]
    assert (invalidation_reason(chain, stored), divergence(stored, chain)) == (None, None)


def many_parts(count, **changed):
    contents = {f"category{n}": str(n) for n in reversed(range(count))}
    return prefix_chain(list((contents | changed).items()), "[]")


def test_the_last_order_of_eight_categories_is_found():
    found = divergence(many_parts(8, category0="!"), as_jsonb(as_mapping(many_parts(8))))
    assert found == {"index": 7, "category": "category0", "kind": "changed"}


def test_past_that_names_are_still_compared_and_positions_are_not_guessed():
    stored = as_jsonb(as_mapping(many_parts(12)))
    assert invalidation_reason(many_parts(12, category3="!"), stored) == "category3"
    assert invalidation_reason(many_parts(12), stored | {"memory": "0" * 64}) is None
    assert divergence(many_parts(12), stored) is None
    with pytest.raises(InputError, match="reordered") as caught:
        divergence(many_parts(12, category3="!"), stored)
    assert (caught.value.code, caught.value.pointer) == ("invalid-chain", "/previous")


@pytest.mark.parametrize("digests", ["123", ["1" * 64, "2" * 64, "\ud800" * 64]])
def test_digests_that_are_made_up_are_taken_as_they_stand(digests):
    one, two, last = digests
    now, before = {"a": one, "prefix": last}, {"a": two, "prefix": last}
    assert invalidation_reason(now, before) == divergence(now, before)["category"] == "a"


@pytest.mark.parametrize(
    ("prompt", "store", "status", "said"),
    [
        ("1", dict, 0, "invalidation: none"),
        ("2", dict, 1, 'invalidation: "prompt"'),
        ("1", as_jsonb, 2, "reordered"),
    ],
)
def test_the_command_ignores_links_after_the_prefix(tmp_path, prompt, store, status, said):
    before = with_links_below(prefix_chain([("Prompt", "1")], "[]"), memory="tea")
    now = with_links_below(prefix_chain([("Prompt", prompt)], "[]"), memory="coffee")
    (tmp_path / "before").write_text(json.dumps(store(before)))
    done = run("chain", "-", "--previous", tmp_path / "before", stdin=json.dumps(now))
    assert (done.returncode, "memory" in done.stdout) == (status, False)
    assert said in done.stdout + done.stderr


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
