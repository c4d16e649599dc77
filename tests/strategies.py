"""JSON values for property tests, written apart from the ones that `fuzz` uses."""

import struct

from hypothesis import strategies as st

EDGES = 'a1\x00\x1f"\\/\x7f\x80\u2028\ud7ff\ue000\uff5e\uffff\U00010000\U0001f98a\U0010ffff'
texts = st.text(EDGES, max_size=3) | st.text(max_size=8)
any_doubles = st.one_of(
    st.floats(),
    st.binary(min_size=8, max_size=8).map(lambda bits: struct.unpack("d", bits)[0]),
    st.builds(lambda d, e: float(f"{d}e{e}"), st.integers(-99, 99), st.integers(-9, 23)),
)
doubles = any_doubles.filter(lambda number: number - number == 0)
safe_integers = st.integers(-(2**53) + 1, 2**53 - 1)


def values(leaves, names=texts):
    return st.recursive(
        st.none() | st.booleans() | texts | leaves,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(names, inner, max_size=4),
        max_leaves=12,
    )


json_values = values(doubles | st.integers(-(2**70), 2**70))
