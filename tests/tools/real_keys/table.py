"""Run `samebytes keys` on real packages, and write their table in docs/reference/keys.md."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGE = HERE.parents[2] / "docs/reference/keys.md"
START = "<!-- Written by tests/tools/real_keys/table.py, from here -->"
END = "<!-- to here. -->"

NPM = ["@langchain/core@1.5.1", "@langchain/openai@1.5.8"]
PIP = ["autogen-ext[openai]==0.7.5", "dspy==3.5.1", "litellm==1.114.2", "openai==3.76.1"]
WRAPPERS = {
    "@langchain/core 1.5.1": "langchain_key.mjs",
    "autogen-ext 0.7.5": "autogen_key.py",
    "dspy 3.5.1": "dspy_key.py",
    "litellm 1.114.2": "litellm_key.py",
}


def install(folder):
    shutil.copytree(HERE, folder, dirs_exist_ok=True)
    (folder / "package.json").write_text("{}")
    subprocess.run(["npm", "install", "--silent", *NPM], cwd=folder, check=True)
    subprocess.run([sys.executable, "-m", "venv", "venv"], cwd=folder, check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", *PIP], check=True)


def judged(wrapper, folder):
    program = "node" if wrapper.endswith(".mjs") else folder / "venv/bin/python"
    offline = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "DSPY_CACHEDIR": str(folder / "dspy")}
    keys = [sys.executable, "-m", "samebytes", "keys", "--json", "--timeout", "120"]
    done = subprocess.run(
        [*keys, "--", program, folder / wrapper], env=os.environ | offline, stdout=subprocess.PIPE
    )
    if done.returncode not in (0, 1):
        sys.exit(f"{wrapper} could not be judged")
    return json.loads(done.stdout)


def cell(document, kind):
    members, others = [], []
    for finding in document["findings"]:
        name = f"`{finding['pointer'].rpartition('*/')[2].strip('/*')}`"
        if finding["kind"] == kind and finding["message"].endswith("is not in the key"):
            members.append(name)
        elif finding["kind"] == kind:
            words = re.sub(r"^the key misses |,? changes the key| \(at .*", "", finding["message"])
            is_at_root = kind == "collision" and finding["pointer"].count("/") == 1
            others.append(f"{words}, in {name}" if is_at_root else words)
    return "; ".join(filter(None, [", ".join(sorted(members)), *others])) or "None"


def row(package, document):
    pairs = document["summary"]["pairs"]
    tested = sum(pairs.values()) - pairs["refused"]
    return f"| {package} | {tested} | {cell(document, 'collision')} | {cell(document, 'split')} |"


def main():
    with tempfile.TemporaryDirectory() as temporary:
        install(folder := Path(temporary))
        rows = [row(package, judged(wrapper, folder)) for package, wrapper in WRAPPERS.items()]
    head = ["| Package | Pairs tested | Collisions: the key misses | Splits |", "|---|--:|---|---|"]
    before, rest = PAGE.read_text(encoding="utf-8").split(START)
    table = "\n".join([*head, *rows])
    PAGE.write_bytes(f"{before}{START}\n\n{table}\n\n{END}{rest.split(END)[1]}".encode())


if __name__ == "__main__":
    main()
