"""What suggests the members of a service's own object: its body, its API, and its other calls."""

from typing import Any

from samebytes.diagnosis.places import Place, place_of, values_by_place
from samebytes.providers import APIS, api_of, is_request, requested_model

_MOST_REMEMBERED = 100


class OtherCalls:
    """A member of one call may stand, as null or zero, in the service's object for another."""

    def __init__(self) -> None:
        self._by_api: dict[str | None, dict[Place, Any]] = {}

    def add(self, body: Any, url: str | None) -> dict[Place, Any]:
        """Gives the members that this API's calls have had so far, each with its zero value."""
        api = api_of(body, url)
        members = self._by_api.setdefault(api.name if api else None, {})
        for place, values in values_by_place(body).items():
            if place and place[-1] and len(members) < _MOST_REMEMBERED:
                members.setdefault(place, type(values[0])())
        return members


class Clues:
    def __init__(self, body: Any, url: str | None, other_calls: OtherCalls) -> None:
        self.body = body
        self.values = values_by_place(body)
        self.names = list(body) if type(body) is dict else []
        self.sent_elsewhere = other_calls.add(body, url)

        api = api_of(body, url)
        apis = [api] if api else list(APIS.values()) if self.names and is_request(body) else []
        self.prompt_members = {name for a in apis for name in a.recognition.body_members}
        self.model_members = [a.sdk.model_argument or a.recognition.model_member for a in apis]
        self.model = requested_model(body, url)
        self.added_by_sdks = {name for a in apis for name in a.sdk.added_by_sdks}
        self.other_names = {n: names for a in apis for n, names in a.sdk.other_names.items()}
        self.usual_options = {
            place_of(pointer): zero for a in apis for pointer, zero in a.sdk.usual_options.items()
        }

    def places_of(self, kind: type) -> list[Place]:
        return [place for place, values in self.values.items() if kind in map(type, values)]

    def lacks(self, place: Place) -> bool:
        """Whether some object that could have this member does not."""
        holders = self.values.get(place[:-1], ())
        return any(type(holder) is dict and place[-1] not in holder for holder in holders)
