"""The kinds of mistake by which a service's own object differs from the body that it sends.

Each kind lists the edits that would lead from a given body to such an object. To add a kind, write
a function like those here, and give it a row in KINDS.

A cost says how unlikely a guess is: one more is about half as likely. A guess pays once for each
kind that it uses, and then for each edit, since a service tends to make one mistake in many places.
"""

import json
import math
import re
import struct
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, permutations
from typing import Any, NamedTuple

from samebytes.diagnosis.clues import Clues
from samebytes.diagnosis.places import EVERY, Change, Place, at, depth, everywhere
from samebytes.diagnosis.writers import UNDEFINED, as_json
from samebytes.faults.entries.catalogue import FAULTS, model_with
from samebytes.faults.model.perform import perform

Edits = Iterator[tuple[int, Change]]  # each with its cost
Members = dict[str, Any]

REORDERED = "keys-unsorted"
_DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)")
_URL = re.compile(r"https?://.*")
_INITIALISMS = {"id", "url", "json", "api"}
_MOST_NAMES = 40
_MOST_PERMUTED = 6


class Kind(NamedTuple):
    name: str  # public; it may be a known fault's
    cost: int
    edits: Callable[[Clues], Edits]
    cause: str


# Members that were sent, and not hashed


def _added_by_sdk(clues: Clues) -> Edits:
    for name in sorted(clues.added_by_sdks.intersection(clues.names)):
        yield 0, at((), dict, partial(_without, name))
        for cost, unset in ((1, False), (2, None), (3, UNDEFINED)):
            yield cost, at((name,), type(clues.body[name]), _constant(unset))


def _left_out(clues: Clues) -> Edits:
    members = [
        (place[:-1], place[-1]) for place in clues.values if place and place[-1] is not EVERY
    ]
    for holder, name in members:
        yield 2 + 2 * depth(holder), at(holder, dict, partial(_without, name))
    names = [name for _, name in members]
    for name in dict.fromkeys(name for name in names if names.count(name) > 1):
        yield 6, everywhere(dict, partial(_without, name))
    for place in clues.places_of(list):
        yield 1 + 2 * depth(place), at(place, list, lambda elements: elements[1:])
        yield 3 + 2 * depth(place), at(place, list, lambda elements: elements[:-1])
    # A list of the members that matter: the prompt's, and perhaps one more.
    options = [name for name in clues.names if name not in clues.prompt_members]
    if clues.prompt_members and len(options) > 1:
        yield 2, at((), dict, partial(_only, clues.prompt_members))
        for name in options[:_MOST_NAMES]:
            yield 4, at((), dict, partial(_only, {name, *clues.prompt_members}))


def _without(unwanted: str | None, members: Members) -> Members:
    return {name: value for name, value in members.items() if name != unwanted}


def _only(wanted: Collection[str], members: Members) -> Members:
    return {name: value for name, value in members.items() if name in wanted}


def _constant(value: Any) -> Change:
    return lambda _: value


# Members that were hashed, and not sent


def _for_absent(filler: Change, clues: Clues) -> Edits:
    """`filler` takes a member's zero value, and gives what stands for it when it is not sent."""
    costs = {place: min(1 + rank // 7, 3) for rank, place in enumerate(clues.usual_options)}
    costs |= {place: 2 * depth(place) - 1 for place in clues.sent_elsewhere}
    zeros = clues.sent_elsewhere | clues.usual_options
    defaults: dict[Place, dict[Any, Any]] = {}
    for place in filter(clues.lacks, costs):
        default = {place[-1]: filler(zeros[place])}
        yield costs[place], at(place[:-1], dict, partial(_with_defaults, default))
        if place in clues.sent_elsewhere:
            defaults.setdefault(place[:-1], {}).update(default)
    # The objects at one place are of one type, so each may have all the members that any has.
    for holder, members in defaults.items():
        if len(members) > 1:
            yield 1 + depth(holder), at(holder, dict, partial(_with_defaults, members))


def _with_defaults(defaults: dict[Any, Any], members: Members) -> Members:
    return members | {name: value for name, value in defaults.items() if name not in members}


def _model_from_path(clues: Clues) -> Edits:
    for name in dict.fromkeys(clues.model_members):
        if clues.model and name not in clues.names:
            yield 0, at((), dict, partial(_with_defaults, {name: clues.model}))


# Values that were hashed in another form


def _dates_as_objects(clues: Clues) -> Edits:
    places = _places_matching(_DATE, clues)
    if places:
        yield 0, everywhere(str, partial(_emptied, _DATE))
    for place in places if len(places) > 1 else ():
        yield 2, at(place, str, partial(_emptied, _DATE))


def _values_as_objects(clues: Clues) -> Edits:
    for place in _places_matching(_URL, clues):
        yield 1, at(place, str, partial(_emptied, _URL))
    for place in filter(None, clues.places_of(dict)):
        yield 2 * depth(place), at(place, dict, _constant({}))


def _places_matching(pattern: re.Pattern[str], clues: Clues) -> list[Place]:
    texts = {p: (v for v in clues.values[p] if type(v) is str) for p in clues.places_of(str)}
    return [place for place, values in texts.items() if any(map(pattern.fullmatch, values))]


def _emptied(pattern: re.Pattern[str], text: str) -> Any:
    return {} if pattern.fullmatch(text) else text


def _32_bit_floats(clues: Clues) -> Edits:
    for place in clues.places_of(float):
        yield 1, at(place, float, _widened)
        yield 1, at(place, float, _narrowed)


def _widened(number: float) -> float:
    with suppress(OverflowError):
        return float(struct.unpack("<f", struct.pack("<f", number))[0])
    return number


def _narrowed(number: float) -> float:
    """The shortest number that is the same 32-bit float."""
    shorter = (float(f"{number:.{digits}e}") for digits in range(9))
    return next((each for each in shorter if _widened(each) == _widened(number)), number)


def _known_fault(name: str, cost: int) -> Kind:
    """A fault that changes values is an edit too, and so combines with the others."""
    model = model_with(frozenset({name, "keys-unsorted", "keeps-point-zero"}))

    def change(value: Any) -> Any:
        text = perform(model, "canonicalize", as_json(value))
        return json.loads(text) if isinstance(text, bytes) else value

    def edits(clues: Clues) -> Edits:
        changed = change(clues.body)
        # If it only drops members at the top, `left-out` gives the same bytes and claims less.
        is_at_top = type(changed) is dict and changed == _only(changed, clues.body)
        if changed != clues.body and not (is_at_top and FAULTS[name].is_hypothetical):
            yield 0, change

    return Kind(name, cost, edits, FAULTS[name].cause)


# Names, and their order


def _renamed(clues: Clues) -> Edits:
    for cost, rename in ((1, _camel_case), (1, _snake_case), (2, _go_case)):
        results = [clues.body]
        for levels in (1, 2, 3, math.inf):
            change = everywhere(dict, partial(_with_names, rename), levels)
            # At the top it may matter only for a member that another edit adds.
            if (result := change(clues.body)) not in results or levels == 1:
                results.append(result)
                yield cost, change
    for name in clues.names[:_MOST_NAMES]:
        others = dict.fromkeys((_camel_case(name), _snake_case(name)), 5)
        others |= dict.fromkeys(clues.other_names.get(name, ()), 2)
        for other, cost in others.items():
            if other != name:
                yield cost, at((), dict, partial(_with_name, name, other))


def _with_names(rename: Callable[[str], str], members: Members) -> Members:
    return {rename(name): value for name, value in members.items()}


def _with_name(old: str, new: str, members: Members) -> Members:
    return {new if name == old else name: value for name, value in members.items()}


def _camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])_([a-z])", lambda found: found[1].upper(), name)


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])[A-Z]", lambda found: "_" + found[0].lower(), name)


def _go_case(name: str) -> str:
    words = _snake_case(name).split("_")
    return "".join(word.upper() if word in _INITIALISMS else word.capitalize() for word in words)


def _reordered(clues: Clues) -> Edits:
    """The service's own order may be neither sorted nor that of the body."""
    if clues.model_members:
        options = [place[0] for place in clues.usual_options]
        usual = [*clues.model_members, *sorted(clues.prompt_members), *options]
        yield 0, at((), dict, partial(_in_order, clues.model_members))
        yield 1, at((), dict, partial(_in_order, usual))
    for place in clues.places_of(dict):
        objects = (value for value in clues.values[place] if type(value) is dict)
        names = list(dict.fromkeys(name for members in objects for name in members))
        if len(names) <= _MOST_PERMUTED:
            cost = round(math.log2(math.factorial(len(names))))
            for order in islice(permutations(names), 1, None):
                yield cost + depth(place), at(place, dict, partial(_in_order, order))


def _in_order(first: Sequence[str | None], members: Members) -> Members:
    return {name: members[name] for name in first if name in members} | members


# In the order in which they are applied.
KINDS = [
    _known_fault("drops-null-members", 3),
    _known_fault("drops-empty-members", 4),
    _known_fault("drops-empty-containers", 4),
    _known_fault("drops-cache-control", 4),
    _known_fault("drops-nested-names", 4),
    _known_fault("widens-32-bit-floats", 3),
    _known_fault("rounds-to-32-bit-floats", 3),
    Kind(
        "added-by-sdk", 1, _added_by_sdk, "Members that the SDK adds as it sends were not hashed."
    ),
    Kind("left-out", 2, _left_out, "A member or element that was sent was not hashed."),
    Kind("date-as-object", 2, _dates_as_objects, "A date was sent as text, and hashed as {}."),
    Kind(
        "value-as-object",
        5,
        _values_as_objects,
        "A value was hashed as {}, as happens to an object with no public members.",
    ),
    Kind("32-bit-float", 4, _32_bit_floats, "A number was a 32-bit float on one side only."),
    Kind(
        "model-from-path",
        1,
        _model_from_path,
        "The model was hashed as a member, but this API sends it in the path.",
    ),
    Kind(
        "null-for-absent",
        2,
        partial(_for_absent, _constant(None)),
        "A member that was not sent was hashed as null.",
    ),
    Kind(
        "zero-for-absent",
        2,
        partial(_for_absent, lambda zero: zero),
        "A member that was not sent was hashed as a zero or empty value.",
    ),
    Kind(
        "undefined-for-absent",
        3,
        partial(_for_absent, _constant(UNDEFINED)),
        "A member that was not sent was hashed as the word undefined.",
    ),
    Kind(REORDERED, 1, _reordered, FAULTS[REORDERED].cause),
    Kind("renamed", 3, _renamed, "Members were hashed under other names than they were sent with."),
]
