"""What docs/development.md says of the layout, beyond the direction of imports."""

import re

from support import ROOT

PACKAGE = ROOT / "src" / "samebytes"


def test_the_manual_lists_every_package():
    page = (ROOT / "docs" / "development.md").read_text(encoding="utf-8")
    packages = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert set(re.findall(r"^  (\w+)/ ", page, re.MULTILINE)) == packages
