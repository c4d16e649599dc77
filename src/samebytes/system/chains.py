"""The forms in which a file can hold a prefix chain."""

import re

from samebytes.reference.chain import PREFIX, Link, prefix_chain
from samebytes.reference.errors import InputError
from samebytes.reference.stored_chains import links_of, proven_links
from samebytes.system.problem import Problem
from samebytes.system.reading import label, read_json

_EXPECTED = 'expected {"fragments": [...], "tool_serial": ...} or a stored chain'


def read_chain(path: str) -> list[Link]:
    document = read_json(path)
    try:
        match document:
            # A stored mapping may have a category of either name, but its values are strings.
            case {"fragments": list(fragments)}:
                # A misspelled tool_serial would otherwise pass for no tools.
                if "tool_serial" not in document and len(document) > 1:
                    unknown = next(name for name in document if name != "fragments")
                    raise Problem(f"{label(path)} has {unknown!r} but no tool_serial; {_EXPECTED}")
                return prefix_chain(fragments, document.get("tool_serial"))
            case {"chain": list(stored)}:
                links = links_of(stored, "chain")
            case dict() if not all(isinstance(digest, str) for digest in document.values()):
                raise Problem(f"{label(path)}: {_EXPECTED}")
            case _:
                links = links_of(document, "chain")
    except InputError as error:
        advice = f"; {_EXPECTED}" if error.code == "invalid-chain" else ""
        raise Problem(f"{label(path)}: {error}{advice}") from None
    if not links:
        raise Problem(f"{label(path)} holds no links; {_EXPECTED}")
    if not all(re.fullmatch("[0-9a-f]{64}", link["digest"]) for link in links):
        raise Problem(f"{label(path)}: {_EXPECTED}, whose digests are 64 lower-case hex digits")
    if all(link["name"] != PREFIX for link in links):
        return links
    # jsonb and sorted-key writers reorder a stored mapping, which would pass for a real move.
    if (proven := proven_links(links)) is None:
        raise Problem(
            f"{label(path)}: the prefix digest does not follow from the other links, so the chain"
            " was reordered or edited; store chains as arrays"
        )
    return proven
