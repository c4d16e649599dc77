"""Making a chain."""

import re
import unicodedata
from itertools import groupby

from samebytes.faults.entries.fault import Fault, replace, wrap
from samebytes.faults.model.implementation import Model
from samebytes.faults.model.perform import perform
from samebytes.faults.model.steps import Groups, Links, utf8
from samebytes.reference.chain import TOOL_SCHEMAS

_JOIN = {"Any": "Join a category's contents with two line feeds."}
_COVER = {"Any": "Hash the other links' hex digests, in order, with nothing between them."}
_LIST = {"Any": "Keep the links in a list, in order of first appearance."}


def _runs(fragments: Links) -> Groups:
    return [(name, [text for _, text in run]) for name, run in groupby(fragments, lambda f: f[0])]


def _by_last_appearance(fragments: Links, groups: Groups) -> Groups:
    last = {name: index for index, (name, _) in enumerate(fragments)}
    return sorted(groups, key=lambda group: last[group[0]])


def _indexes_first(_: Links, groups: Groups) -> Groups:
    def index(name: str) -> int:
        return int(name) if re.fullmatch("0|[1-9][0-9]{0,8}", name) else 2**32

    return sorted(groups, key=lambda group: index(group[0]))


def _canonical_tools(_: str | None, tools: str | None) -> str | None:
    canonical = perform(Model(), "canonicalize", utf8(tools or ""))
    return canonical.decode() if isinstance(canonical, bytes) else tools


def _digests(links: tuple[Links, Links]) -> list[str]:
    return [digest for _, digest in links[0]]


ENTRIES = [
    Fault(
        "links-sorted-by-name",
        "CHAIN-3",
        "Categories are in order of name, not of first appearance.",
        wrap("group", lambda _, groups: sorted(groups, key=lambda group: group[0])),
        {**_LIST, "Rust": "Use a `Vec` or an `IndexMap`, not a `BTreeMap`."},
    ),
    Fault(
        "links-by-last-appearance",
        "CHAIN-3",
        "Categories are in order of last appearance.",
        wrap("group", _by_last_appearance),
        _LIST,
    ),
    Fault(
        "integer-categories-first",
        "CHAIN-3",
        "Categories that look like integers come first.",
        wrap("group", _indexes_first),
        {"Any": _LIST["Any"], "JavaScript": "Group in a `Map`, not in an object."},
    ),
    Fault(
        "groups-neighbours-only",
        "CHAIN-3",
        "A category that comes back after another gets a second link.",
        replace("group", _runs),
        {
            "Any": "Group by name over all the fragments.",
            "Python": "Use a dict, not `itertools.groupby`.",
        },
    ),
    Fault(
        "skips-empty-fragments",
        "CHAIN-3",
        "Fragments with empty content are skipped.",
        wrap("fragments", lambda _, named: [f for f in named if f[1]]),
        {"Any": "Count every fragment."},
    ),
    Fault(
        "skips-repeated-fragments",
        "CHAIN-4",
        "A fragment that repeats another of its category is skipped.",
        wrap("fragments", lambda _, named: list(dict.fromkeys(named))),
        {"Any": "Count every fragment."},
    ),
    Fault(
        "trims-fragments",
        "CHAIN-4",
        "White space is trimmed from a fragment's content.",
        wrap("fragments", lambda _, named: [(name, text.strip()) for name, text in named]),
        {"Any": "Trim nothing."},
    ),
    Fault(
        "joins-with-one-newline",
        "CHAIN-4",
        "Contents are joined with one line feed, not two.",
        replace("join", "\n".join),
        _JOIN,
    ),
    Fault(
        "joins-with-nothing",
        "CHAIN-4",
        "Contents are joined with nothing between them.",
        replace("join", "".join),
        _JOIN,
    ),
    Fault(
        "separator-after-each",
        "CHAIN-4",
        "Two line feeds follow every content, the last included.",
        replace("join", lambda parts: "\n\n".join([*parts, ""])),
        _JOIN,
    ),
    Fault(
        "no-separator-after-empty-start",
        "CHAIN-4",
        "The separator is left out while the joined text is still empty.",
        replace(
            "join",
            lambda parts: "\n\n".join(
                parts[next((i for i, p in enumerate(parts) if p), len(parts)) :]
            ),
        ),
        {"Any": "Collect the contents in a list, and join that."},
    ),
    Fault(
        "last-fragment-wins",
        "CHAIN-4",
        "Only the last fragment of a category is hashed.",
        replace("join", lambda parts: parts[-1]),
        _JOIN,
    ),
    Fault(
        "sorts-fragments",
        "CHAIN-4",
        "A category's contents are sorted before they are joined.",
        replace("join", lambda parts: "\n\n".join(sorted(parts))),
        {"Any": "Keep the order of rendering."},
    ),
    Fault(
        "link-text-normalised",
        "CHAIN-4",
        "A link's text is normalised to NFC before it is hashed.",
        replace("link_bytes", lambda text: unicodedata.normalize("NFC", text).encode()),
        {"Any": "Hash the text as it is."},
    ),
    Fault(
        "link-digest-prefixed",
        "CHAIN-4",
        "A link's digest has sha256: before it.",
        wrap("link_digest", lambda _, digest: "sha256:" + digest),
        {"Any": "Write the 64 hex digits alone."},
    ),
    Fault(
        "link-digest-upper-case",
        "CHAIN-4",
        "A link's digest is in upper case.",
        wrap("link_digest", lambda _, digest: digest[:-64] + digest[-64:].upper()),
        {"Any": "Write lower-case hex."},
    ),
    Fault(
        "empty-tools-as-null",
        "CHAIN-5",
        "An empty tool_serial gets no link.",
        wrap("tools", lambda _, tools: tools or None),
        {"Any": "Test for null, not for truth.", "Go": "Take a `*string`."},
    ),
    Fault(
        "null-tools-as-empty",
        "CHAIN-5",
        "A null tool_serial gets a link, as if it were empty.",
        replace("tools", lambda tools: tools or ""),
        {"Any": "Add no link for null.", "Go": "Take a `*string`."},
    ),
    Fault(
        "canonicalizes-tools",
        "CHAIN-5",
        "The tool_serial is parsed and canonicalized.",
        wrap("tools", _canonical_tools),
        {"Any": "Hash the string as it is."},
    ),
    Fault(
        "tools-link-first",
        "CHAIN-5",
        "The tools' link stands before the categories.",
        replace("arrange", lambda links: sorted(links, key=lambda link: link[0] != TOOL_SCHEMAS)),
        {"Any": "Put it after them, although providers render tools first."},
    ),
    Fault(
        "prefix-on-empty-chain",
        "CHAIN-6",
        "A chain with no other link still gets a prefix link.",
        replace("has_prefix", lambda _: True),
        {"Any": "Return an empty chain."},
    ),
    Fault(
        "no-prefix-link",
        "CHAIN-6",
        "The prefix link is missing.",
        replace("has_prefix", lambda _: False),
        _COVER,
    ),
    Fault(
        "prefix-of-raw-digests",
        "CHAIN-6",
        "The prefix covers the digests' bytes, not their hex text.",
        replace("covered", lambda links: bytes.fromhex("".join(d[-64:] for d in _digests(links)))),
        _COVER,
    ),
    Fault(
        "prefix-of-separated-digests",
        "CHAIN-6",
        "The prefix covers digests joined with two line feeds.",
        replace("covered", lambda links: "\n\n".join(_digests(links)).encode()),
        _COVER,
    ),
    Fault(
        "prefix-of-sorted-digests",
        "CHAIN-6",
        "The prefix covers the digests in sorted order.",
        replace("covered", lambda links: "".join(sorted(_digests(links))).encode()),
        _COVER,
    ),
    Fault(
        "prefix-covers-names",
        "CHAIN-6",
        "The prefix covers each link's name as well as its digest.",
        replace("covered", lambda links: "".join(map("".join, links[0])).encode()),
        _COVER,
    ),
    Fault(
        "prefix-of-contents",
        "CHAIN-6",
        "The prefix covers the texts, not their digests.",
        replace("covered", lambda links: "\n\n".join(text for _, text in links[1]).encode()),
        _COVER,
    ),
    Fault(
        "prefix-omits-tools",
        "CHAIN-6",
        "The prefix does not cover the tools' link.",
        replace(
            "covered", lambda links: "".join(d for n, d in links[0] if n != TOOL_SCHEMAS).encode()
        ),
        _COVER,
    ),
    Fault(
        "chain-as-object",
        "CHAIN-3",
        "The chain is an object from name to digest, not an array of links.",
        replace("chain_shape", lambda links: {link["name"]: link["digest"] for link in links}),
        {"Any": 'Answer with an array of `{"name", "digest"}`.'},
    ),
    Fault(
        "empty-chain-as-null",
        "CHAIN-6",
        "An empty chain is null, not an empty array.",
        wrap("chain_shape", lambda _, chain: chain or None),
        {
            "Any": "Answer with `[]`.",
            "Go": "Start from `[]Link{}`; a nil slice is written as null.",
        },
    ),
    Fault(
        "overwrites-reserved-category",
        "CHAIN-7",
        "A category named prefix or tool_schemas is accepted, and its link may be overwritten.",
        replace("is_reserved", lambda _: False),
        {"Any": "Refuse both names, after lower-casing."},
        origin="insika 0.3.0",
    ),
]
