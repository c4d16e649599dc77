"""`--accept` and `--ignore`: the other values that may be logged for a body."""

from typing import NamedTuple

from samebytes._fast import fingerprint_json
from samebytes.values.pointers import text_without


class Expected(NamedTuple):
    text: bytes  # the body, less what is ignored
    fingerprint: str | None
    excused: dict[str, tuple[str, ...]]  # values, each with the accepted faults that give it


class Allowances(NamedTuple):
    accept: frozenset[str] = frozenset()
    ignore: tuple[str, ...] = ()

    def expected(self, sent: bytes, right: str | None) -> Expected:
        text = text_without(sent, self.ignore) if right else sent
        fingerprint = right if text == sent else fingerprint_json(text)
        excused = _accepted_values(self.accept, text) if self.accept else {}
        if fingerprint:
            excused[fingerprint] = ()
        return Expected(text, fingerprint, excused)


def _accepted_values(accept: frozenset[str], text: bytes) -> dict[str, tuple[str, ...]]:
    # Imported here, since the catalogue is slow to build.
    from samebytes.diagnosis.accepting import accepted_sets
    from samebytes.faults.entries.catalogue import in_order, model_with
    from samebytes.faults.model.perform import perform

    # The smaller sets come later, so each value is left with the fewest faults.
    values = {perform(model_with(s), "fingerprint", text): s for s in accepted_sets(accept)}
    return {value: in_order(faults) for value, faults in values.items() if isinstance(value, str)}
