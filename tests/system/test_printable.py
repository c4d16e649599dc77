import pytest

from samebytes.system.printable import first_difference


@pytest.mark.parametrize("shared", [0, 1, 63, 64, 65, 4095, 4096, 4097, 8192 + 64 + 1])
@pytest.mark.parametrize("ends", [("a", "b"), ("", "b"), ("", ""), ("a" * 5000, "b" + "a" * 5000)])
def test_the_first_difference_is_found_at_each_edge_of_a_stride(shared, ends):
    old, new = ("\u00e9" * shared + end for end in ends)
    assert first_difference(old, new) == first_difference(new, old) == shared
    assert first_difference(old.encode(), new.encode()) == 2 * shared
