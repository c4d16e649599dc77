import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import assistant, chat, command, har, lines, record, recorded, user

import samebytes
from samebytes.values.alignment import align
from samebytes.values.differences import differences, fingerprint_differences

A, B, C, D = (user(text) for text in ("an apple", "a big pear", "some plums", "dates"))


@pytest.fixture
def diff(tmp_path):
    def diff(old, new, *flags):
        for name, value in (("a", old), ("b", new)):
            (tmp_path / name).write_text(value if isinstance(value, str) else json.dumps(value))
        return command("diff", *flags, tmp_path / "a", tmp_path / "b")

    return diff


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('{"a": 1.0, "b": 1e23, "c": -0.0}', '{"a":1,"b":1' + "0" * 23 + ',"c":0}', []),
        ({"a": 1}, {"a": True}, ["/a changed"]),
        ([0], [False], ["/0 changed"]),
        ("1", '"1"', [" changed"]),
        ({"a/~": None}, {"b": None}, ["/a~1~0 removed", "/b added"]),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, [" key-order"]),
        ({"a": 1}, {"b": 2, "a": 1}, ["/b added"]),
        ({"seed": 2**53}, {"seed": 2**53 + 1}, ["/seed precision"]),
        ([2**70], [2**70 + 1], ["/0 precision"]),
        ([A, B, C], [A, D, B, C], ["/1 added"]),
        ([A, B, C], [B, C], ["/0 removed"]),
        ([A, B, C, D], [B, C, D, A], ["/3 moved"]),
        ([A, B], [B, A], ["/0 moved"]),
        ([A, B, A, C, A], [D, A, B, A, C, A, D], ["/0 added", "/6 added"]),
        ([A, B, C], [A, D, user("a big pear!"), C], ["/1 added", "/2/content changed"]),
        ([{"x": 1, "y": 2}], [A, {"x": 1}], ["/0 added", "/0/y removed"]),
        ([0, 1, 0, 1, 0, 1], [1, 1, 0, 1, 0, 1], ["/0 changed"]),
        ({"body": "hi", "to": "a"}, {"body": "hi", "to": "b"}, ["/to changed"]),
    ],
)
def test_differences(diff, old, new, expected):
    done = diff(old, new, "--json")
    report = json.loads(done.out)
    assert [f"{row['pointer']} {row['kind']}" for row in report["differences"]] == expected
    assert done.status == bool(expected)
    invisible_to_the_hash = all(line.endswith(("key-order", "precision")) for line in expected)
    assert report["same_fingerprint"] == invisible_to_the_hash
    assert ("The fingerprints agree" in diff(old, new).out) == invisible_to_the_hash


@pytest.mark.parametrize(
    ("old", "new", "offset", "hint"),
    [
        ("hello", "hello\n", 5, "trailing-newline"),
        ("a\nb", "a\r\nb", 1, "line-ends"),
        ('{"a": 1.0, "b": 2}', '{"b":2,"a":1}', 2, "json-spelling"),
        ('{"a":9007199254740992}', '{"a":9007199254740993}', 20, None),
        ("a b", "a\u00a0b", 1, "white-space"),
        ("caf\u00e9", "cafe\u0301", 3, "unicode-normalization"),
        ("\U0001f98a" * 9000 + "a", "\U0001f98a" * 9000 + "b", 9000, None),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_strings(diff, old, new, offset, hint):
    [row] = json.loads(diff([old], [new], "--json").out)["differences"]
    assert (row["kind"], row["offset"], row.get("hint")) == ("changed", offset, hint)


def test_json_spelled_differently_in_a_string_gets_a_fix_that_works(diff):
    result = {"city": "Zürich", "degrees": 21.0}
    python, node = json.dumps(result), '{"degrees":21,"city":"Zürich"}'
    assert "canonicalize(value).decode()" in diff(chat(user(python)), chat(user(node))).out
    assert "Fix" not in diff(chat(A), chat(B)).out
    mended = (samebytes.canonicalize(json.loads(text)).decode() for text in (python, node))
    assert diff(*(chat(user(text)) for text in mended)).status == 0


def test_invisible_characters_are_spelled_out(diff):
    out = diff({"\x1b": "x" * 999 + "ab"}, {"\x1b": "x" * 999 + "a\u200bb"}).out
    assert "/<U+001B> changed at character 1,000" in out
    assert 'xa<U+200B>b"' in out


def test_calls_are_picked_from_logs(diff):
    old = lines([record(chat(A), case="x"), record(chat(B), case="y")])
    new = lines([record(chat(B, assistant("ok")), case="y"), record(chat(A), case="x")])
    assert diff(old, new, "--case", "x").status == 0
    assert diff(old, new, "--case", "y").out.startswith("/messages/1 added")
    assert diff(old, new, "--calls", 1, 2).status == 0
    assert diff(record(chat(A), case="x"), chat(A)).status == 0
    assert "pick a call with --case or --calls" in diff(old, new).err
    assert "has no call 3" in diff(old, new, "--calls", 1, 3).err
    assert "no body" in diff(recorded(chat()), chat()).err


def test_a_case_of_several_calls_is_compared_pair_by_pair(diff):
    def log(*bodies):
        return lines([record(chat(D), case="other"), *(record(b, case="x") for b in bodies)])

    old, new = log(chat(A), chat(B, C)), log(chat(B, user("some plums!")), chat(A))
    done = diff(old, new, "--case", "x", "--json")
    report = json.loads(done.out)
    assert [(pair["calls"], pair["same_fingerprint"]) for pair in report["pairs"]] == [
        ([2, 3], True),
        ([3, 2], False),
    ]
    assert [found["pointer"] for found in report["differences"]] == ["/messages/1/content"]
    assert (report["same_fingerprint"], done.status) == (False, 1)
    shown = diff(old, new, "--case", "x").out
    assert "Call 3 of A and call 2 of B:\n  /messages/1/content changed" in shown

    assert diff(old, log(chat(B, C), chat(A)), "--case", "x").status == 0
    fewer = diff(old, log(chat(A)), "--case", "x")
    assert (fewer.status, fewer.out.splitlines()[-1]) == (1, "Call 3 of A has no pair.")


@pytest.mark.parametrize("marked", [{"body_altered": "redacted"}, {}])
def test_equal_masked_bodies_of_different_requests_differ(diff, marked):
    old, new = (record(chat(each)) | marked | {"body": chat(user("***"))} for each in (A, B))
    done = diff(old, new, "--json")
    report = json.loads(done.out)
    assert (done.status, report["fingerprints"]) == (1, [old["request_fp"], new["request_fp"]])
    assert "what was sent or hashed was not" in diff(old, new).out
    assert diff(old, old).status == 0


def test_equal_masked_bodies_with_no_fingerprint_prove_nothing(diff):
    masked = {"body": chat(user("***")), "body_altered": "redacted"}
    assert diff(masked, masked).status == 2


def captures(key):
    text, url = json.dumps(chat(A)), f"https://host/v1/chat/completions?key={key}"
    archive = har([chat(A), chat(B)])
    for entry in archive["log"]["entries"]:
        entry["request"] |= {"url": url, "headers": [{"name": "Authorization", "value": key}]}
    taped = {"request": {"uri": url, "headers": {"x-api-key": [key]}, "body": text}}
    return [
        archive,
        {"log": {"entries": archive["log"]["entries"][:1]}},
        archive["log"]["entries"],
        {"interactions": [taped, taped]},
        {"http_interactions": [taped, taped]},
        [record(text, url=url)] * 2,
    ]


def test_no_key_of_a_capture_is_shown(diff):
    for old, new in zip(captures("sk-one"), captures("sk-two"), strict=True):
        done = diff(old, new)
        assert (done.status, "sk-" in done.out + done.err) == (2, False)
        assert "--calls" in done.err
        assert "sk-" not in diff(old, new, "--calls", 1, 1).out


def test_a_repeated_name_is_refused_and_not_dropped(diff):
    done = diff('{"a": 1, "a": 2}', '{"a": 2}')
    assert done.status == 2
    assert "duplicate-name" in done.err


def test_the_deepest_input_is_compared(diff):
    done = diff("[" * 200 + "1" + "]" * 200, "[" * 200 + "2" + "]" * 200)
    assert done.out.startswith("/0" * 200 + " changed")


small_lists = st.lists(st.integers(0, 4), max_size=9)


@given(small_lists, small_lists)
def test_alignment_uses_each_element_once(old, new):
    steps = align(old, new)
    assert sorted(i for i, _, _ in steps if i is not None) == list(range(len(old)))
    assert [j for _, j, _ in steps if j is not None] == list(range(len(new)))


@given(small_lists, st.integers(0, 9), st.integers(0, 4))
def test_one_insertion_is_one_difference(old, at, item):
    assert [found.kind for found in differences(old, [*old[:at], item, *old[at:]])] == ["added"]


def test_order_and_spelling_move_no_fingerprint():
    old, new = {"a": 1.0, "b": 2**53, "c": 1}, {"c": True, "b": 2**53 + 1, "a": 1}
    assert [found.pointer for found in fingerprint_differences(old, new)] == ["/c"]


values = st.recursive(
    st.sampled_from([None, True, 1, 0.5, "a", 2**53, 2**53 + 1]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=4,
)


@given(values, values)
def test_no_difference_is_missed_or_made_up(old, new):
    kinds = {found.kind for found in differences(old, new)}
    assert (not kinds) == (json.dumps(old) == json.dumps(new))
    agree = samebytes.fingerprint(old) == samebytes.fingerprint(new)
    assert (kinds <= {"key-order", "precision"}) == agree
