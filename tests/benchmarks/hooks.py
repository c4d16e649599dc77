"""Prints the CPU time that each starter's hook adds to a call, with no network.

Each program in hooks/ takes a number of calls and a file with a body. In several rounds it makes
those calls through a client that answers from memory, with the hook and without it. For each round
it prints the CPU seconds that the hook added, in all threads, making the log line included.
Name languages as arguments to measure only those.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from processes import SAMEBYTES
from workloads import request


class Program(NamedTuple):
    file: str
    place: str  # in the starter
    build: list[str]
    command: list[str]
    has_outline: bool = True


PROGRAMS = {
    "javascript": Program("calls.js", ".", ["npm", "install", "--omit=dev"], ["node", "calls.js"]),
    "go": Program("calls.go", ".", ["go", "build", "calls.go"], ["./calls"]),
    "python": Program("calls.py", ".", ["true"], [sys.executable, "calls.py"]),
    "java": Program(
        "Calls.java",
        ".",
        ["mvn", "--quiet", "-Pexample", "compile", "dependency:copy-dependencies"],
        ["java", "-cp", "target/classes:target/dependency/*", "Calls.java"],
        has_outline=False,
    ),
    "csharp": Program(
        "Program.cs",
        "Example",
        ["dotnet", "build", "Example", "--configuration", "Release", "--disable-build-servers"],
        ["dotnet", "bin/Example.dll"],
        has_outline=False,
    ),
}
# Each body, and the calls in a round.
BODIES = [
    (request(tools=1, messages=2, message_size=100), 1000),
    (request(tools=20, messages=80, message_size=1060), 50),
]
TEXTS = [(json.dumps(body, separators=(",", ":")), calls) for body, calls in BODIES]


def milliseconds(program, folder, text, calls, key):
    Path(folder, "body.json").write_text(text)
    rounds = subprocess.check_output(
        [*program.command, str(calls), "body.json"],
        cwd=folder,
        env=os.environ | {"SAMEBYTES_KEY": key},
    ).split()
    warm = map(float, rounds[len(rounds) // 2 :])  # a JIT compiler works through the first ones
    return statistics.median(warm) / calls * 1e3


print("| Hook | " + " | ".join(f"{len(text) / 1e3:.0f} KB, ms" for text, _ in TEXTS) + " |")
print("|---|--:|--:|")
for language in sys.argv[1:] or PROGRAMS:
    program = PROGRAMS[language]
    if not shutil.which(program.build[0]):
        print(f"| {language}: skipped, as it needs {program.build[0]} | | |")
        continue
    with TemporaryDirectory() as folder:
        subprocess.run([*SAMEBYTES, "init", language, folder], check=True, capture_output=True)
        shutil.copy(Path(__file__).parent / "hooks" / program.file, Path(folder, program.place))
        subprocess.run(program.build, cwd=folder, check=True, capture_output=True)
        for key in ("", "a key") if program.has_outline else ("",):
            costs = (milliseconds(program, folder, text, calls, key) for text, calls in TEXTS)
            name = f"{language}, with the outline" if key else language
            print(f"| {name} | " + " | ".join(f"{cost:.2f}" for cost in costs) + " |", flush=True)
