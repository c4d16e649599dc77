"""A page as one HTML file, which runs no script and loads nothing."""

from collections.abc import Iterable
from html import escape

from samebytes.reports.page import Block, Heading, Listing, Page, Table
from samebytes.system.printable import visible

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif; }
body { margin: 2rem; overflow-wrap: anywhere; }
table { border-collapse: collapse; display: block; overflow-x: auto; margin: 1rem 0; }
th, td { border: 1px solid #8885; padding: .35rem .6rem; text-align: left; overflow-wrap: normal; }
pre { background: #8882; padding: .75rem; overflow-x: auto; }
"""


def as_html(page: Page) -> str:
    return document(page.title, blocks_as_html(page.blocks))


def blocks_as_html(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_block, blocks))


def document(title: str, body: str, style: str = "") -> str:
    """`body` is HTML already."""
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
{element("title", title)}
<style>{_STYLE}{style}</style>
</head>
<body>
<h1 id="top">{escape(visible(title))}</h1>
{body}
</body>
</html>
"""


def element(tag: str, text: object) -> str:
    return f"<{tag}>{escape(visible(str(text)))}</{tag}>"


def table(head: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """The head is text, and the cells are HTML already."""
    cells = [[element("th", name) for name in head], *rows]
    return "\n".join(["<table>", *(f"<tr>{''.join(row)}</tr>" for row in cells), "</table>"])


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return element("h2", text)
        case Table(head, rows):
            return table(head, [[element("td", cell) for cell in row] for row in rows])
        case Listing(lines):
            return "<pre>" + escape("\n".join(map(visible, lines))) + "</pre>"
    return element("p", block)
