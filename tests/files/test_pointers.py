import pytest

from samebytes.files.pointers import existing_part, resolve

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
