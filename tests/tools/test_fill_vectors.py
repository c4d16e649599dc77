"""fill_vectors.py, run as a contributor runs it, on a copy of the checkout."""

import hashlib
import json
import shutil
import subprocess
import sys

import pytest
from suite.stored import MANIFEST
from support import ROOT
from tools import fill_vectors

NEW = {"id": "numbers/new", "clauses": ["NUM-3"], "note": "Café.", "input": {"json": "7.50e1"}}


@pytest.fixture
def root(tmp_path):
    for folder in ("vectors", "spec", "tests/suite", "tests/tools"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def run_fill(root):
    script = root / "tests/tools/fill_vectors.py"
    return subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)


def numbers(root):
    return json.loads((root / "vectors/numbers.json").read_bytes())


def save_numbers(root, vectors):
    """As an editor on Windows might: a byte order mark, CRLF and raw UTF-8."""
    text = json.dumps(numbers(root) | {"vectors": vectors}, indent=4, ensure_ascii=False)
    (root / "vectors/numbers.json").write_text(text, "utf-8-sig", newline="\r\n")


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_the_checkout_is_up_to_date(root):
    assert run_fill(root).stdout == "0 files changed\n", "run `python tests/tools/fill_vectors.py`"


def test_a_new_vector_is_completed_and_enters_the_manifest_and_the_ledger(root):
    old, ledger = numbers(root)["vectors"], (root / fill_vectors.LEDGER).read_text()
    save_numbers(root, [NEW, *old])
    assert run_fill(root).returncode == 0

    expect = {"canonical": "75", "fingerprint": "sha256:" + hashlib.sha256(b"75").hexdigest()}
    new = NEW | {"level": "must", "since": MANIFEST["version"], "expect": expect}
    assert numbers(root)["vectors"] == [new, *old]
    data = (root / "vectors/numbers.json").read_bytes()
    assert data.isascii() and b"\r" not in data
    listed = json.loads((root / "vectors/manifest.json").read_bytes())["files"]
    assert listed["numbers.json"] == hashlib.sha256(data).hexdigest()
    row = f"numbers/new\tmust\t{fill_vectors.ledger_row(new)[1]}\n"
    assert (root / fill_vectors.LEDGER).read_text() == ledger + row


def test_no_expectation_and_no_row_of_the_ledger_is_ever_changed(root):
    first, *rest, _ = numbers(root)["vectors"]
    vectors = [first | {"expect": {"refused": "invalid-json"}}, *rest]
    save_numbers(root, vectors)
    assert run_fill(root).returncode == 0
    assert numbers(root)["vectors"] == vectors
    assert (root / fill_vectors.LEDGER).read_bytes() == (ROOT / fill_vectors.LEDGER).read_bytes()


def test_a_stale_example_is_drawn_again(root):
    page = root / "spec/new.md"
    page.write_text("Before\n\n```text\nvector  strings/delete\nstale\n```\n\nAfter\n")
    assert run_fill(root).stdout == "spec/new.md\n1 file changed\n"
    assert page.read_text() == (
        "Before\n\n```text\nvector  strings/delete\n"
        'input   "a\\u007fb"\nresult  "a<U+007F>b"\n```\n\nAfter\n'
    )


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"clauses": ["NUM-99"]}, "NUM-99"),
        ({"input": {"json": 75}}, "numbers/new needs"),
        ({"input": {"text": "75"}}, "numbers.json"),
        ({"note": ""}, "numbers.json"),
        ({"id": "numbers/whole-float"}, "more than one vector has the id numbers/whole-float"),
    ],
)
def test_a_faulty_vector_is_named_and_nothing_is_written(root, members, message):
    save_numbers(root, [*numbers(root)["vectors"], NEW | members])
    before = contents(root)
    done = run_fill(root)
    assert done.returncode == 2
    assert message in done.stderr
    assert contents(root) == before
