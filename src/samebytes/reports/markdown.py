"""A page as Markdown, for a CI job's summary or a pull request."""

import re
from collections.abc import Iterable, Sequence

from samebytes.reports.page import Block, Heading, Listing, Page, Table
from samebytes.system.printable import visible


def as_markdown(page: Page) -> str:
    return f"# {_escaped(page.title)}\n\n{blocks_as_markdown(page.blocks)}"


def blocks_as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks)) + "\n"


def marked_up_table(rows: Sequence[Iterable[object]]) -> str:
    """For cells that are Markdown already. The first row is the head."""
    cells = [list(map(str, row)) for row in rows]
    cells.insert(1, ["---"] * len(cells[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_escaped(text)}"
        case Table(head, rows):
            return marked_up_table([[_escaped(str(cell)) for cell in row] for row in (head, *rows)])
        case Listing(lines):  # no text can end an indented block, as it can a fenced one
            return "\n".join(f"    {visible(line)}" for line in lines)
    return _escaped(block)


def _escaped(text: str) -> str:
    """Text that stays text, in a paragraph or a table's cell."""
    entities = visible(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]|~$#]|:(?=//)", r"\\\g<0>", entities)
