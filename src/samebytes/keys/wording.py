"""What a finding says: the mistake, and what comes of it."""

from samebytes.keys.judging import Kind
from samebytes.keys.roots import NAMED, Group, pointer_of

_ROOM_FOR_PLACES = 70  # characters

# By the change between the two requests: what the key can miss, and who meets that.
MISSED = {
    "value": ("some changes of value", "Such requests get each other's answers."),
    "url": ("the model in the URL", "One model's answer is served for another's."),
    "model-version": ("a model's version", "One model's answer is served for another's."),
    "unknown-setting": (
        "settings that it does not know",
        "A new or a server's own setting has no effect once an answer is stored.",
    ),
    "unknown-member": ("members that it does not know", "What an API adds later has no effect."),
    "white-space": (
        "white space in a text",
        "Code and tables that are laid out otherwise share answers.",
    ),
    "letter-case": ("letter case", "Names, code and ids that differ in case share answers."),
    "punctuation": ("punctuation", "Sums and code that differ in a sign share answers."),
    "unicode": ("characters outside ASCII", "Prompts in other languages share answers."),
    "wording": ("words, or their order", "Another question gets this one's answer."),
    "detail": (
        "a date, an id or a number in a text",
        "One order's or day's answer is served for another's.",
    ),
    "link": ("a part of a URL", "Two images or pages with like addresses share answers."),
    "markup": ("markup in a text", "Text inside tags or comments has no effect on the answer."),
    "checksum": ("texts that have one checksum", "Unrelated prompts share answers; use SHA-256."),
    "chance": (
        "a difference by chance, since it is so short",
        "Unrelated prompts share answers once the store is large; keep 128 bits of a SHA-256.",
    ),
    "long-text": (
        "a part of a long text or image",
        "Documents that begin or end alike share answers.",
    ),
    "long-array": (
        "a part of a long list",
        "Long conversations that are partly alike share answers.",
    ),
    "deep": ("what is deeply nested", "Schemas that differ deep inside share answers."),
    "turns": ("whole turns", "A question gets the answer from another conversation."),
    "array-order": ("the order of a list", "Turns or images in another order share answers."),
    "repetition": (
        "a repeated item",
        "Asking again gets the earlier answer, so an agent can loop.",
    ),
    "boundary": (
        "where one value ends and the next begins",
        "Text that imitates a separator gets, or plants, another request's answer.",
    ),
    "part-boundary": (
        "where one part of a turn ends",
        "Text that is cut elsewhere shares an answer.",
    ),
    "type": ("the type of a value", 'Values such as 1 and "1" share answers.'),
    "zero": (
        "zero, false or empty against absent",
        "A temperature of 0, say, gets the default's answer.",
    ),
    "small-number": ("small differences in a number", "Nearby settings or amounts share answers."),
    "data-name": (
        "the user's own members with names such as `user` or `id`",
        "Calls of a tool for different people share answers.",
    ),
}
SPLIT_BY = {
    "again": "one request has a new key each time",
    "new-process": "one request has another key in a new process",
    "member-order": "the order of members changes the key",
    "number-spelling": "the spelling of a number, as 1.0 for 1, changes the key",
    "escape": "an escape in a string changes the key",
    "layout": "white space between tokens changes the key",
}
_SPLIT_COSTS = {
    "again": "Nothing stored is ever found. Look for a time, a fresh id or an object's address.",
    "new-process": "A restart empties the store. Look for an address, a set's order or hash().",
}
LEFT_OUT = {
    "null": "null against absent",
    "default": "a default that is spelled out",
    "seen-order": "the order of members in schemas and tool inputs",
    "large-integer": "integers past 2^53",
}


def described(kind: Kind, group: Group) -> tuple[str, str]:
    change = group.pairs[0].change
    whole, note = _subject(group), group.pairs[0].note
    if kind == "refused":
        return (whole if group.is_whole else f"some pairs{_places(group)}"), "It was not tested."
    if kind == "left-out":
        what = whole if change == "value" else LEFT_OUT[change]
        return what, note
    if kind == "split":
        cost = _SPLIT_COSTS.get(
            change, "The same request from other code misses, and is paid for again."
        )
        return SPLIT_BY[change] + _places(group), cost
    if group.is_whole:
        effect = note or "A request gets the answer to one that differs there."
        return f"{whole} is not in the key", effect
    what, effect = MISSED.get(change) or (LEFT_OUT[change], MISSED["value"][1])
    return f"the key misses {what}{_places(group)}", effect


def _subject(group: Group) -> str:
    if group.condition.startswith(NAMED):
        return group.condition + (f" under {group.pointer}" if group.pointer else "")
    return f"{group.pointer or 'the request'} {group.condition}".strip()


def _places(group: Group) -> str:
    places = list(dict.fromkeys(pointer_of(pair) or "the root" for pair in group.pairs))
    if places == ["the root"]:
        return ""
    shown = list(places)
    while len(shown) > 1 and len("".join(shown)) > _ROOM_FOR_PLACES:
        shown.pop()
    more = f" and {len(places) - len(shown)} more" if shown != places else ""
    return f" (at {', '.join(shown)}{more})"
