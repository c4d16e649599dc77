"""What a comparison leaves out."""

from typing import NamedTuple


class Options(NamedTuple):
    ignore: tuple[str, ...] = ()
    ignore_url: bool = False
