"""`canonicalize`, `fingerprint` and `chain`."""

import json

import pytest
from support import run

from samebytes import fingerprint, prefix_chain

TEXT = '{"b": 1.0,\n "a": "\xe9"}\n'
VALUE = {"a": "\xe9", "b": 1}


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n\r\n")])
def test_a_text_however_it_was_saved(text):
    assert run("canonicalize", stdin=text).stdout == '{"a":"\xe9","b":1}'
    assert run("fingerprint", "-", stdin=text).stdout == fingerprint(VALUE) + "\n"


def test_several_files_are_named_and_a_bad_one_costs_only_itself(tmp_path):
    for name, text in {"a": "1", "b": "NaN", "c": "2"}.items():
        (tmp_path / name).write_text(text)
    done = run("fingerprint", "a", "b", "missing", "c", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, f"{fingerprint(1)}  a\n{fingerprint(2)}  c\n")
    assert "b: non-finite-number" in done.stderr
    assert "cannot read missing" in done.stderr


def test_lines_are_split_only_at_line_feeds():
    text = '\ufeff1\r\n\r\n"a\u2028b"\n{"torn":\n2'
    done = run("fingerprint", "--lines", stdin=text)
    assert done.stdout.split() == [fingerprint(1), fingerprint("a\u2028b"), fingerprint(2)]
    assert done.returncode == 2
    assert "standard input:4: invalid-json" in done.stderr
    rows = json.loads(run("fingerprint", "--lines", "--json", stdin=text).stdout)["fingerprints"]
    assert [(row["line"], "error" in row) for row in rows] == [(n, n == 4) for n in (1, 3, 4, 5)]


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ("```json\n{}\n```", "Markdown fence"),
        ("// note\n{}", "no comments"),
        ('{"a": 1,\n}', "trailing comma"),
        ("{'a': 1}", "double quotes"),
        ('{"a": None}', "Python"),
        ("{}\r{}\r", "carriage return"),
    ],
)
def test_a_usual_mistake_is_named(text, mistake):
    done = run("fingerprint", stdin=text)
    assert done.returncode == 2
    assert mistake in done.stderr


BEFORE = prefix_chain([("Prompt", "a"), ("Memory", "b")], "t")
FRAGMENTS = [{"source": "Prompt", "content": "a"}, {"source": "Memory", "content": "b"}]
MAPPING = {link["name"]: link["digest"] for link in BEFORE}


@pytest.mark.parametrize(
    "previous", [{"fragments": FRAGMENTS, "tool_serial": "t"}, BEFORE, MAPPING, {"chain": BEFORE}]
)
def test_a_chain_is_compared_with_any_stored_form(tmp_path, previous):
    (tmp_path / "previous").write_text(json.dumps(previous))
    arguments = ["chain", "-", "--previous", tmp_path / "previous"]
    assert run(*arguments, stdin=json.dumps(BEFORE)).returncode == 0
    swapped = json.dumps({"fragments": FRAGMENTS[::-1], "tool_serial": "t"})
    done = run(*arguments, "--json", stdin=swapped)
    assert done.returncode == 1
    assert json.loads(done.stdout) == {
        "chain": prefix_chain(FRAGMENTS[::-1], "t"),
        "invalidation": None,
        "divergence": {"index": 0, "category": "memory", "kind": "moved"},
    }
    assert '"memory" moved, at index 0' in run(*arguments, stdin=swapped).stdout


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"fragments": [{"source": "Prefix", "content": ""}]}, "reserved-category"),
        ({"fragments": [], "tools": "t"}, "no tool_serial"),
        ({"fragments": [], "tool_serial": []}, "/tool_serial"),
        ({"model": "m"}, "or a stored chain"),
        ({"model": "m", "messages": []}, "standard input: expected"),
        ({}, "holds no links"),
        ({"chain": []}, "holds no links"),
        (FRAGMENTS, "or a stored chain"),
        (dict(sorted(MAPPING.items())), "reordered"),
    ],
)
def test_a_file_that_is_no_chain(document, message):
    done = run("chain", "-", stdin=json.dumps(document))
    assert done.returncode == 2
    assert message in done.stderr


def test_indented_json_is_not_taken_for_lines():
    done = run("fingerprint", "--lines", stdin=json.dumps({"stop": ["a"]}, indent=2))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "indented JSON" in done.stderr
