"""The catalogue's fixes, run for real.

A trial is a fault, an input, the answer of code that has the fault, and the answer once the fix is
followed. That last is missing where the fix is to use something else. The programs in fixes/ print
a trial a line, in hex.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import rfc8785
from faults.answers import having
from support import ROOT, need

from samebytes.faults.entries.catalogue import FAULTS
from samebytes.reference.outcome import REFUSED, right_outcome

PROGRAMS = Path(__file__).parent / "fixes"


def assert_holds(name, text, before, *after):
    op = "fingerprint" if FAULTS[name].scope == "hash" else "canonicalize"
    wrong, right = (
        outcome.encode() if isinstance(outcome, str) else outcome
        for outcome in (having(name)(op, text), right_outcome(op, text))
    )
    assert before == wrong != right, name
    assert list(after) in ([], [right]), name


def tried(*command):
    """Checks a program's trials, and gives their faults."""
    output = subprocess.check_output([need(command[0]), *command[1:]], text=True, timeout=300)
    trials = [line.split() for line in output.splitlines()]
    for name, *parts in trials:
        assert_holds(name, *(REFUSED if p == "refused" else bytes.fromhex(p) for p in parts))
    return {name for name, *_ in trials}


def assert_covers(language, names, program):
    """Every fix for the language was tried, with the options and calls that it names."""
    fixes = {name: f.fixes[language] for name, f in FAULTS.items() if language in f.fixes}
    assert set(fixes) <= names
    source = (PROGRAMS / program).read_text(encoding="utf-8")
    named = re.findall(r"`([\w.]+)`", " ".join(fixes.values()))
    assert [code for code in named if code not in source] == []


@pytest.mark.parametrize(("language", "program"), [("PHP", "fixes.php"), ("Perl", "fixes.pl")])
def test_scripts(language, program):
    assert_covers(language, tried(language.lower(), PROGRAMS / program), program)


def test_csharp(tmp_path):
    shutil.copy(PROGRAMS / "Fixes.cs", tmp_path)
    shutil.copy(ROOT / "tests/tools/peers/csharp/adapter.csproj", tmp_path / "fixes.csproj")
    build = [need("dotnet"), "build", "--source", ".", "--disable-build-servers", "-o", "out"]
    quiet = os.environ | {
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    }
    subprocess.run(build, cwd=tmp_path, env=quiet, check=True, timeout=300)
    assert_covers("C#", tried("dotnet", tmp_path / "out/fixes.dll"), "Fixes.cs")


def test_go():
    assert len(tried("go", "run", PROGRAMS / "fixes.go")) == 10


def dumps(loading=None, **options):
    options = {"separators": (",", ":"), **options}
    return lambda text: json.dumps(json.loads(text, **loading or {}), **options).encode()


def as_doubles(text):
    return rfc8785.dumps(json.loads(text, parse_int=float))


def by_units(text):
    value = json.loads(text)
    names = sorted(value, key=lambda name: name.encode("utf-16-be"))
    return dumps(ensure_ascii=False)(json.dumps({name: value[name] for name in names}))


PYTHON = [
    ("keeps-point-zero", b"[1,2.0]", dumps(), as_doubles),
    ("pads-exponent", b"[1,1e-7]", dumps(), as_doubles),
    ("exponent-from-1e16", b"[1,1e16]", dumps(), as_doubles),
    ("keeps-large-integers", b"[1,9007199254740993]", dumps(), as_doubles),
    ("refuses-large-integers", b"9007199254740993", lambda t: rfc8785.dumps(int(t)), as_doubles),
    ("overflow-as-infinity", b"1e400", dumps(), dumps(allow_nan=False)),
    ("accepts-nan", b"NaN", dumps(), dumps(allow_nan=False)),
    ("escapes-non-ascii", b'"\\u00e9"', dumps(), dumps(ensure_ascii=False)),
    ("escapes-delete", b'"\x7f"', dumps(), dumps(ensure_ascii=False)),
    ("lone-surrogate-escaped", b'"\\ud800"', dumps(), dumps(ensure_ascii=False)),
    ("spaces-after-separators", b'{"a":[1,2]}', dumps(separators=None), dumps()),
    ("accepts-raw-controls", b'"\n"', dumps({"strict": False}), dumps()),
    ("guesses-encoding", "[1]".encode("utf-16"), dumps(), lambda text: dumps()(text.decode())),
    (
        "sorts-by-code-point",
        b'{"\\uff5e":1,"\\ud83e\\udd8a":2}',
        dumps(sort_keys=True, ensure_ascii=False),
        by_units,
    ),
]


@pytest.mark.parametrize(("name", "text", "before", "after"), PYTHON, ids=[t[0] for t in PYTHON])
def test_python(name, text, before, after):
    def answer(way):
        try:
            return way(text)
        except ValueError:
            return REFUSED

    assert_holds(name, text, answer(before), answer(after))
