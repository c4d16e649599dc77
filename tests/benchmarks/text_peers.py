"""Other languages' ways from JSON text to a SHA-256, at the versions on the scoreboard.

Each program in peers/ reads lines of `FILE CALLS`. It hashes that file's text so many times, and
answers `NANOSECONDS DIGEST`.
"""

import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent
# Column: the folder in peers/, the package, the commands that build it, the one that runs it.
PEERS = {
    "Go jsontext": (
        "go",
        "github.com/go-json-experiment/json",
        ["go get {package}@{version}", "go build -buildvcs=false -o peer"],
        ["go/peer"],
    ),
    "Rust serde_json_canonicalizer": (
        "rust",
        "serde_json_canonicalizer",
        ["cargo add {package}@={version}", "cargo build --release --target-dir target"],
        ["rust/target/release/peer"],
    ),
    "Node canonicalize": (
        "javascript",
        "canonicalize",
        ["npm install --prefix . --ignore-scripts {package}@{version}"],
        ["node", "javascript/main.mjs"],
    ),
}


def build(folder, package, steps):
    listed = tomllib.loads((HERE.parent / "tools/peers/peers.toml").read_text(encoding="utf-8"))
    [peer] = [peer for peer in listed["peer"] if peer["package"] == package]
    shutil.copytree(HERE / "peers" / folder.name, folder)
    for step in steps:
        done = subprocess.run(step.format(**peer).split(), cwd=folder, capture_output=True)
        if done.returncode:
            sys.exit(f"could not build {package}:\n{done.stderr.decode()}")


def ask(process, file_name, calls):
    print(file_name, calls, file=process.stdin, flush=True)
    nanoseconds, digest = process.stdout.readline().split()
    return int(nanoseconds) / 1e9, f"sha256:{digest}"


@contextmanager
def running_in(folder):
    """By column, a function of (a file in `folder`, calls) that gives (seconds, fingerprint)."""
    with ExitStack() as stack:
        peers = {}
        for name, (source, package, steps, command) in PEERS.items():
            if not shutil.which(tool := steps[0].split()[0]):
                print(f"Skipped {name}: {tool} is not installed.", file=sys.stderr)
                continue
            build(folder / source, package, steps)
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, **pipes))
            peers[name] = partial(ask, process)
        yield peers
