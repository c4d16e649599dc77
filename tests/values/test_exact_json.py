"""The bytes that records keep digests of."""

import json

import pytest

from samebytes import InputError
from samebytes.values.exact_json import decode, dump


def test_the_bytes_that_records_keep_digests_of_stay_as_in_1_0():
    text = '{"\\uffff":[1e22,1.0,1e-7,1e-5],"\\ud83e\\udd8a":"\\u001f\\b\\u007f/","a":null}'
    assert dump(decode(text), sort=True).decode() == (
        '{"a":null,"\uffff":[10000000000000000000000,1,1e-7,0.00001],"\U0001f98a":"\\u001f\\b\x7f/"}'
    )


def test_a_wide_object_is_sorted_like_any_other():
    value = [{str(n): {"b": 1, "a": 2} for n in range(2000, 0, -1)}]
    assert dump(value, sort=True).decode() == json.dumps(value, sort_keys=True).replace(" ", "")


def test_a_sorted_dump_refuses_at_the_spec_s_depth():
    deepest = "[" * 199 + '{"a":1}' + "]" * 199
    assert dump(decode(deepest), sort=True).decode() == deepest
    with pytest.raises(InputError, match="too-deep"):
        dump(decode("[" * 201 + "]" * 201), sort=True)
