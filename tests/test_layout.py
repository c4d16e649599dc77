"""What docs/development.md says of the layout, beyond the direction of imports."""

import ast
import json
import os
import shutil
from collections import Counter

from support import ROOT, run

PACKAGE = ROOT / "src" / "samebytes"
NEW_PROVIDER = """
import re
from dataclasses import replace

from samebytes.providers.common.cutters import each
from samebytes.providers.openai import CHAT

APIS = [
    replace(
        CHAT,
        name="example",
        path=re.compile("/talk$"),
        layout=(("messages", "/lines", each()),),
        response_model=("/engine",),
        usage=("/meter",),
        cached_tokens="/reused",
    )
]
"""


def test_a_class_name_has_one_meaning():
    modules = (path for path in PACKAGE.rglob("*.py") if "starters" not in path.parts[-4:])
    nodes = (node for path in modules for node in ast.parse(path.read_bytes()).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, uses in names.items() if uses > 1] == []


def test_a_provider_is_one_file(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "samebytes")
    (copy / "traffic" / "providers" / "example.py").write_text(NEW_PROVIDER)
    entries = [
        {
            "request": {"url": "http://localhost/talk", "postData": {"text": json.dumps(body)}},
            "response": {"content": {"text": '{"meter": {"reused": 7}}'}},
        }
        for body in ({"lines": ["a", "b"]}, {"lines": ["a", "c"]})
    ]
    log = json.dumps({"log": {"entries": entries}})
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = run("cache", "--consecutive", "--json", "-", stdin=log, env=environment)
    _, row = json.loads(done.stdout)["rows"]
    assert (row["verdict"], row["pointer"], row["cached_tokens"]) == ("broke", "/lines/1", 7)
