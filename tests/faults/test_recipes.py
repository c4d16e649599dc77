"""The model against the real tools."""

import hashlib
import json
import subprocess
from base64 import b64decode, b64encode
from pathlib import Path

import pytest
from faults.answers import findings, questions
from support import ROOT, need

from samebytes.diagnosis.diagnose import Observation, diagnose
from samebytes.faults.entries.recipes import RECIPES, recipe_behind
from samebytes.reference.outcome import REFUSED

HERE = Path(__file__).parent
# Inputs with hundreds of values take the most time, and show no more.
ASKED = [(text, right) for _, text, right in questions("canonicalize") if text.count(b",") < 100]
TEXTS = [text for text, _ in ASKED]
DUMPS = "Python's json.dumps(sort_keys=True)"
COMPACT = {"separators": (",", ":")}


def dumps(text, **options):
    try:
        return json.dumps(json.loads(text), sort_keys=True, **options).encode()
    except ValueError:
        return REFUSED


def from_hashes(outputs):
    hashes = [o if o is REFUSED else "sha256:" + hashlib.sha256(o).hexdigest() for o in outputs]
    return findings([Observation("fingerprint", *pair) for pair in zip(TEXTS, hashes, strict=True)])


def assert_is_recipe(named, name):
    assert recipe_behind(named) == name
    assert named == next(recipe.faults for recipe in RECIPES if recipe.name == name)


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({}, DUMPS),
        (COMPACT, f"{DUMPS}, compact"),
        ({"ensure_ascii": False}, f"{DUMPS[:-1]}, ensure_ascii=False)"),
        ({"ensure_ascii": False, **COMPACT}, f"{DUMPS[:-1]}, ensure_ascii=False), compact"),
    ],
)
def test_json_dumps(options, name):
    named, unexplained = from_hashes(dumps(text, **options) for text in TEXTS)
    assert {"sorts-by-code-point", "keeps-point-zero"} <= named
    assert unexplained == []
    assert_is_recipe(named, name)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["node", "resorted.js"], "JavaScript's JSON.stringify over a re-sorted object"),
        (["go", "run", "marshal.go"], "Go's encoding/json"),
        (["ruby", "-W0", "generate.rb"], "Ruby's JSON.generate over sorted keys"),
    ],
)
def test_other_languages(command, name):
    lines = "".join(text.hex() + "\n" for text in TEXTS)
    command = [need(command[0]), *command[1:]]
    answers = subprocess.check_output(command, input=lines, text=True, cwd=HERE, timeout=120)
    named, unexplained = from_hashes(
        REFUSED if line == "refused" else bytes.fromhex(line) for line in answers.splitlines()
    )
    assert unexplained == []
    assert_is_recipe(named, name)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["php", "php/adapter.php"], "PHP's json_encode after ksort, unescaped"),
        (["perl", "perl/adapter.pl"], "Perl's JSON::PP, canonical"),
    ],
)
def test_adapters_of_the_scoreboard(command, name):
    asked = ({"id": "", "op": "canonicalize", "json_base64": b64encode(t).decode()} for t in TEXTS)
    lines = "".join(json.dumps(request) + "\n" for request in asked)
    command = [need(command[0]), ROOT / "tests/tools/peers" / command[1]]
    answers = subprocess.check_output(command, input=lines, text=True, timeout=120)
    named, unexplained = from_hashes(
        b64decode(answer["result"]) if "result" in answer else REFUSED
        for answer in map(json.loads, answers.splitlines())
    )
    # Not modelled: ksort's cycles, and JSON::PP's long floats and surrogates that stand apart.
    assert len(unexplained) <= 2
    assert_is_recipe(named, name)


def test_jq():
    jq = need("jq")
    if subprocess.check_output([jq, "--version"], text=True).strip() != "jq-1.6":
        pytest.skip("later versions of jq write numbers another way")
    # Valid texts go through one process, since jq 1.6 is slow to start.
    valid = [text for text, right in ASKED if right is not REFUSED]
    lines = subprocess.check_output([jq, "-cS", "."], input=b"\n".join(valid)).splitlines()
    seen = [Observation("canonicalize", *pair) for pair in zip(valid, lines, strict=True)]
    named, unexplained = findings(seen)
    assert (recipe_behind(named), unexplained) == ("jq -cS", [])


def test_one_hash_of_a_large_body_gives_the_recipe_away():
    def call(turns):
        messages = [{"role": "user", "content": f"¿Y el {n}?\n" * 40} for n in range(turns)]
        body = json.dumps({"temperature": 1.0, "top_p": 1e-7, "messages": messages}).encode()
        return [Observation("fingerprint", body, hashlib.sha256(dumps(body)).hexdigest())]

    (names,) = diagnose(call(400))
    assert set(names) == {
        "keeps-point-zero",
        "pads-exponent",
        "escapes-non-ascii",
        "spaces-after-separators",
        "hash-without-prefix",
    }
    assert recipe_behind(names) == DUMPS
    assert diagnose(call(401), suspects=names) == [names]


@pytest.mark.parametrize(
    "names",
    [
        [],
        ["keeps-point-zero"],
        ["keeps-point-zero", "sorts-by-code-point"],  # Python, Ruby and Rust alike
        ["last-duplicate-wins", "invalid-utf8-replaced", "lone-surrogate-escaped"],
        ["escapes-html", "escapes-line-separators", "sorts-by-locale", "drops-user"],
    ],
)
def test_no_recipe_is_named_on_thin_evidence(names):
    assert recipe_behind(names) is None
