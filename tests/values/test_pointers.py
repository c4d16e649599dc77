import pytest

from samebytes.system.problem import Problem
from samebytes.values.pointers import (
    checked_ignore,
    existing_part,
    leaves_nothing,
    resolve,
    text_without,
    without,
)

VALUE = {"a/b": [{"~1": 5}, None], "": {"0": 6}}


@pytest.mark.parametrize(
    ("pointer", "found", "existing"),
    [
        ("", VALUE, ""),
        ("/a~1b/0/~01", 5, "/a~1b/0/~01"),
        ("//0", 6, "//0"),
        ("/a~1b/1/x", None, "/a~1b/1"),
        ("/a~1b/2", None, "/a~1b"),
        ("/a~1b/00", None, "/a~1b"),
        ("/a~1b/-1", None, "/a~1b"),
        ("/a/b", None, ""),
    ],
)
def test_a_pointer_is_followed_as_far_as_it_goes(pointer, found, existing):
    assert (resolve(VALUE, pointer), existing_part(VALUE, pointer)) == (found, existing)


@pytest.mark.parametrize(
    ("pointers", "left"),
    [
        (["/user", "/none/here"], {"m": [{"id": 1, "user": 2}, {"id": 3}]}),
        (["/m/*/id"], {"user": 0, "m": [{"user": 2}, {}]}),
        (["/m/0", "/m/1", "/user/deeper"], {"user": 0, "m": []}),
    ],
)
def test_members_are_left_out_of_a_copy(pointers, left):
    value = {"user": 0, "m": [{"id": 1, "user": 2}, {"id": 3}]}
    assert without(value, pointers) == left
    assert value == {"user": 0, "m": [{"id": 1, "user": 2}, {"id": 3}]}


@pytest.mark.parametrize("pointer", ["/*", "/*/*"])
def test_a_pointer_that_ignores_everything_is_refused(pointer):
    with pytest.raises(Problem, match="leaves nothing to check"):
        checked_ignore(pointer)
    assert checked_ignore(f"{pointer}/id") == f"{pointer}/id"


def test_pointers_may_cover_a_whole_value_between_them():
    value = {"model": "m", "messages": [{"text": "a"}]}
    assert leaves_nothing(value, ["/model", "/messages/*"])
    assert not leaves_nothing(value, ["/messages"])
    assert not leaves_nothing({}, ["/model"])


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (b'{"b": 9007199254740993, "user": 1, "a": 2}', b'{"b":9007199254740993,"a":2}'),
        (b'{"b": 1.0, "a": 2}', None),
        (b'{"user": 1}', None),
        (b'{"user": 1, "a": 2, "a": 3}', None),
        (b'{"user": NaN, "a": 2}', None),
        (b"{", None),
    ],
)
def test_a_text_is_rewritten_only_if_a_part_of_it_goes(text, left):
    assert text_without(text, ["/user"]) == (left or text)
