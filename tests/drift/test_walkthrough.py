"""The manual's walk-through, run as written."""

import os
import re
import shlex
import subprocess
import sys

from samples import command
from support import ROOT, blocks, run

PAGE = (ROOT / "docs/guides/find-why-two-runs-differ.md").read_text(encoding="utf-8")


def save_scripts(folder):
    for name, code in re.findall(r"as `(\w+\.py)`.*?```python\n(.*?)```", PAGE, re.DOTALL):
        (folder / name).write_text(code)


def python(folder, *arguments):
    direct = os.environ | {"no_proxy": "127.0.0.1"}
    return subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=direct, capture_output=True, text=True
    )


def test_each_command_prints_what_the_page_shows(tmp_path):
    save_scripts(tmp_path)
    statuses = []
    for block in blocks("docs/guides/find-why-two-runs-differ.md", "console"):
        for step in re.split(r"(?m)^\$ ", block)[1:]:
            line, _, shown = step.partition("\n")
            program, *arguments = shlex.split(line)
            done = (
                python(tmp_path, *arguments)
                if program == "python"
                else run(*arguments, cwd=tmp_path)
            )
            assert (done.stdout, done.stderr) == (shown, "")
            statuses.append(done.returncode)
    assert statuses == [0, 0, 0, 1, 1, 1, 1, 1]


def test_without_bodies_each_change_is_still_named(tmp_path):
    save_scripts(tmp_path)
    bot = tmp_path / "bot.py"
    bot.write_text(bot.read_text().replace(", keep_body=True", ""))
    logs = [tmp_path / "monday.jsonl", tmp_path / "tuesday.jsonl"]
    for log in logs:
        python(tmp_path, bot, log.stem)
        assert "Acme" not in log.read_text()

    assert {row["case"]: row["verdict"] for row in command("drift", "--jsonl", *logs).rows} == {
        "refund": "same-request",
        "invoice": "request-changed",
        "address": "key-order",
        "cancel": "template-changed",
    }
    tuesday = command("cache", "--jsonl", *logs).rows[4:]
    assert [(row["verdict"], row["pointer"], row["kind"]) for row in tuesday] == [
        ("intact", None, None),
        ("broke", "/messages/0", "changed"),
        ("broke", "/tools/0", "key-order"),
        ("broke", "/messages/0", "changed"),
    ]
