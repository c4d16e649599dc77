"""Fingerprints of LLM requests that come out the same in every language.

The names in `__all__` are the whole public interface. Every submodule is private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from samebytes._fast import canonicalize, canonicalize_json, fingerprint, fingerprint_json
from samebytes.reference.chain import prefix_chain
from samebytes.reference.compare import divergence, invalidation_reason
from samebytes.reference.errors import InputError
from samebytes.reference.outline import outline_json

__version__ = "1.2.0"

__all__ = [
    "InputError",
    "Recorder",
    "canonicalize",
    "canonicalize_json",
    "divergence",
    "fingerprint",
    "fingerprint_json",
    "invalidation_reason",
    "load_vectors",
    "outline_json",
    "prefix_chain",
]

_LOADED_ON_USE = {
    "Recorder": "samebytes.recording.recorder",
    "load_vectors": "samebytes.suite.load",
}

if _TYPE_CHECKING:
    from samebytes.recording.recorder import Recorder
    from samebytes.suite.load import load_vectors
else:

    def __getattr__(name: str) -> object:
        if name not in _LOADED_ON_USE:
            raise AttributeError(f"module 'samebytes' has no attribute {name!r}")
        return getattr(_import_module(_LOADED_ON_USE[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
