"""Where the vectors and the spec are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent.parent

VECTORS = _ROOT / "vectors"
SPEC = _ROOT / "spec"
SCHEMAS = SPEC / "schemas"
LICENSE = _ROOT / "LICENSE"
