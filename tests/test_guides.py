"""Each guide runs from top to bottom in an empty folder, and prints what it shows.

A block that opens with a comment of just a file's name is saved under that name. In a console block
each `$` line is run, in one shell for the whole guide, and must exit 0 unless it ends in a comment
such as `# exits 1`. The lines under it must be in its output, in order, with `...` for any text.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, need

GUIDES = [ROOT / "README.md", *sorted(ROOT.glob("docs/guides/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#|//) ([\w./-]+\.\w+)\n")
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
TOOLCHAINS = ("go", "jq", "node", "npm")
END = "\x1e"
ENVIRONMENT = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "CLONE": str(ROOT),
}


def script_of(guide):
    """The guide as one script, and each of its commands with the output shown."""
    lines, steps = ["exec 2>&1"], []
    for language, block in BLOCK.findall(guide.read_text(encoding="utf-8")):
        if language == "console":
            for command, shown in COMMAND.findall(block):
                lines += [command, f"printf '{END}%s{END}' $?"]
                steps.append((command, shown))
        elif name := FILE_NAME.match(block):
            lines.append(f"mkdir -p {Path(name[1]).parent}")
            lines.append(f"printf %s {shlex.quote(block)} > {name[1]}")
    return "\n".join(lines), steps


def lines_missing(shown, printed):
    remaining = iter(printed.splitlines())
    for line in shown.splitlines():
        pattern = ".*".join(map(re.escape, line.rstrip().split("...")))
        if line.strip(". ") and not any(re.fullmatch(pattern, got.rstrip()) for got in remaining):
            yield line


@pytest.mark.parametrize("guide", GUIDES, ids=lambda guide: guide.stem)
def test_a_guide_prints_what_it_shows(guide, tmp_path):
    script, steps = script_of(guide)
    assert steps
    for program in TOOLCHAINS:
        if any(program in command.split() for command, _ in steps):
            need(program)
    done = subprocess.run(
        [need("bash"), "-c", script],
        cwd=tmp_path,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    pieces = done.stdout.split(END)
    assert len(pieces) == 2 * len(steps) + 1, done.stdout
    for (command, shown), printed, status in zip(steps, pieces[::2], pieces[1::2], strict=False):
        expected = re.search(r"# exits (\d+)$", command)
        assert status == (expected[1] if expected else "0"), f"$ {command}\n{printed}"
        assert list(lines_missing(shown, printed)) == [], f"$ {command}\n{printed}"
