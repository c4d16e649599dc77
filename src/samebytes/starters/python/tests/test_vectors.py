import hashlib
import json
from base64 import b64decode
from pathlib import Path

import pytest

from llm_fingerprint import (
    Refusal,
    canonicalize,
    canonicalize_value,
    chain,
    divergence,
    fingerprint,
    fingerprint_value,
    invalidation,
    outline,
    outline_value,
)

ROOT = Path(__file__).parent.parent


def json_text(given):
    return given["json"].encode() if "json" in given else b64decode(given["json_base64"])


# Each operation, and the member of a vector's `expect` that holds its result.
OPERATIONS = {
    "canonicalize": (lambda given: canonicalize(json_text(given)).decode(), "canonical"),
    "fingerprint": (lambda given: fingerprint(json_text(given)), "fingerprint"),
    "chain": (lambda given: chain(given["fragments"], given["tool_serial"]), "result"),
    "invalidation": (lambda given: invalidation(given["current"], given["previous"]), "result"),
    "divergence": (lambda given: divergence(given["current"], given["previous"]), "result"),
    "outline": (
        lambda given: canonicalize_value(outline(json_text(given), given["key"])).decode(),
        "outline",
    ),
}


def load_cases():
    manifest = json.loads((ROOT / "vectors/manifest.json").read_bytes())
    for name, digest in (manifest["files"] | manifest.get("extra_files", {})).items():
        data = (ROOT / "vectors" / name).read_bytes()
        assert hashlib.sha256(data).hexdigest() == digest, f"{name} does not match the manifest"
        group = json.loads(data)
        if name not in manifest["files"] and group["kind"] not in OPERATIONS:
            continue  # extra files are optional
        ops = ["canonicalize", "fingerprint"] if group["kind"] == "json" else [group["kind"]]
        yield from ((vector, op) for vector in group["vectors"] for op in ops)


def load_known_failures():
    path = ROOT / "known-failures.txt"
    lines = path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []
    return {" ".join(line.partition("#")[0].split()) for line in lines} - {""}


CASES = list(load_cases())
KNOWN_FAILURES = load_known_failures()


def entries_for(vector, op):
    return {vector["id"], f"{vector['id']} {op}"}


def as_param(vector, op):
    is_known = bool(entries_for(vector, op) & KNOWN_FAILURES)
    mark = pytest.mark.xfail(is_known, reason="in known-failures.txt", strict=True)
    return pytest.param(
        op, vector["input"], vector["expect"], id=f"{vector['id']}-{op}", marks=mark
    )


@pytest.mark.parametrize(("op", "given", "expect"), [as_param(*case) for case in CASES])
def test_vector(op, given, expect):
    run, member = OPERATIONS[op]
    if "refused" in expect:
        with pytest.raises(Refusal):
            run(given)
    else:
        assert run(given) == expect[member]


def test_each_known_failure_names_a_vector():
    assert not KNOWN_FAILURES.difference(*(entries_for(*case) for case in CASES))


def test_a_string_is_read_as_its_utf8():
    assert canonicalize('[ "é" ]') == '["é"]'.encode()


def test_a_value_is_taken_as_json_dumps_would_send_it():
    value = {"stop": ("é",), "logit_bias": {50256: -100}}
    sent = '{"stop": ["é"], "logit_bias": {"50256": -100}}'
    assert canonicalize_value(value) == canonicalize(sent)
    assert fingerprint_value(value) == fingerprint(sent)
    assert outline_value(value, "key") == outline(sent, "key")
    with pytest.raises(Refusal):
        fingerprint_value([float("nan")])


def test_hostile_nesting_is_refused():
    with pytest.raises(Refusal):
        canonicalize("[" * 100_000 + "]" * 100_000)


@pytest.mark.parametrize(
    ("source", "content", "tool_serial"),
    [("\ud83d::A", "", None), ("A", "\ud83d", None), ("A", "", "\ud83d")],
)
def test_a_lone_surrogate_in_a_chain_is_refused(source, content, tool_serial):
    with pytest.raises(Refusal):
        chain([{"source": source, "content": content}], tool_serial)
