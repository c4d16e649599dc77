"""The README and the manual hold together, and their examples run as written."""

import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, blocks, need
from tools.readme_counts import COUNTS, README, counts

from samebytes import fingerprint_json

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("spec/*.md")]
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
}


# It conforms, and its parser fails some should vectors.
PLAIN_LIBRARY = """import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
export const fingerprint = (text) =>
  "sha256:" + createHash("sha256").update(canonicalize(JSON.parse(text))).digest("hex");
"""


def save(block, folder):
    """A block that is a file starts with a comment that names it."""
    (folder / block.split()[1]).write_text(block)


def shell(script, folder):
    command = [need("bash"), "-ec", script]
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            text = target.read_text(encoding="utf-8")
            headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
            anchors = {re.sub(r"[^\w -]", "", line).replace(" ", "-") for line in headings}
            assert anchor in anchors or f'id="{anchor}"' in text, f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [
        page
        for page in ROOT.glob("docs/**/*.md")
        if f"({page.relative_to(ROOT).as_posix()})" not in readme
    ] == []


def test_the_readmes_counts_are_current():
    assert COUNTS.findall(README.read_text(encoding="utf-8")) == [counts()], "run: nox -s vectors"


def test_ci_runs_the_readmes_test_command():
    assert (ROOT / ".ci" / "run").read_text().endswith(blocks("README.md", "sh")[1])


def test_the_readmes_hashes_are_real():
    rows = re.findall(r"`(\{.*\})` \| `(\w+)...`", README.read_text(encoding="utf-8"))
    assert [hashlib.sha256(text.encode()).hexdigest()[:8] for text, _ in rows] == [
        d for _, d in rows
    ]
    assert len({fingerprint_json(text) for text, _ in rows}) == 1 < len(rows)


@pytest.mark.parametrize(
    "block",
    [*blocks("README.md", "python"), *blocks("docs/reference/library.md", "python")],
    ids=len,
)
def test_library_examples(block):
    assert "assert" in block
    exec(block, {})


def test_the_example_adapter_conforms_directly_and_through_files(tmp_path):
    save(blocks("docs/reference/check.md", "python")[0], tmp_path)
    script = "".join(
        block for block in blocks("docs/reference/check.md", "sh") if "adapter.py" in block
    )
    assert shell(script, tmp_path).count("conforms to samebytes") == 2


def test_vendored_vectors_work_from_pytest_and_from_node(tmp_path):
    need("npm")
    save(blocks("docs/reference/reports.md", "python")[0], tmp_path)
    save(blocks("docs/reference/reports.md", "js")[0], tmp_path)
    [vendoring] = [
        block for block in blocks("docs/reference/reports.md", "sh") if "vendor" in block
    ]
    assert re.search(r"\d{3} passed", shell(vendoring + "pytest -q test_fingerprints.py", tmp_path))
    in_node = (
        "npm install --omit=dev; cp plain.js llm-fingerprint.js;"
        " node --test --test-reporter=tap fingerprints.test.js"
    )
    (tmp_path / "plain.js").write_text(PLAIN_LIBRARY)
    assert re.search(r"# pass \d{3}", shell(f"samebytes init javascript .; {in_node}", tmp_path))
