"""`samebytes keys --from`: a key that tidies what only its own traffic has."""

import json

import pytest
from keys.test_keys import KEY, found, keys
from samples import command

from samebytes.keys import from_log
from samebytes.logs import sample

SECRET = "Zanzibar"


def request(number=0, **members):
    text = f"Question {SECRET}\n[[ticket {number}]]"
    return {"model": "gpt-4o", "messages": [{"role": "user", "content": text}], **members}


@pytest.fixture
def log(tmp_path):
    def write(*bodies):
        (path := tmp_path / "calls.jsonl").write_text("".join(json.dumps(b) + "\n" for b in bodies))
        return path

    return write


@pytest.mark.parametrize(
    ("mistake", "pointer"),
    [(r"masks \[\[t.*?\]\]", "/messages/*/content"), ("forgets house_style", "/house_style")],
)
def test_a_mistake_that_only_the_log_shows(log, mistake, pointer):
    assert keys(mistake)[0] == 0
    status, document = keys(mistake, "--from", log(request(house_style="terse")))
    assert (status, found(document)) == (1, [pointer])


def test_text_without_spaces_is_edited_too(log):
    body = {"model": "m", "messages": [{"role": "user", "content": "【工单】你好"}]}
    assert found(keys("masks 【.*】", "--from", log(body))[1]) == ["/messages/*/content"]


def test_text_is_shown_only_when_asked(log, tmp_path):
    options = ["--from", log(request()), "--report", tmp_path / "keys.xml"]
    for mistake in (r"masks \[\[t.*?\]\]", "dies ticket"):
        done = command("keys", *options, *KEY, *mistake.split())
        assert "calls.jsonl:1" in done.out + done.err
        assert SECRET not in done.out + done.err + (tmp_path / "keys.xml").read_text()
    finding = keys(r"masks \[\[t.*?\]\]", "--show-text", *options)[1]["findings"][0]
    assert json.loads(finding["a"]) == request()


def test_a_name_in_the_user_s_data_is_not_shown(log):
    path = log(request(metadata={SECRET: "Some words"}))
    _, document = keys("forgets metadata", "--from", path, "--distinct", "/metadata")
    assert found(document) == ["/metadata"]
    assert SECRET not in json.dumps(document)


def test_what_is_free_stays_free(log):
    path = log(request(user="ana", metadata={"ticket": "Number 7"}, stream=True))
    assert keys("leaves-out-users", "--from", path)[0] == 0


def test_duplicates_count_once_and_a_sample_says_so(log, monkeypatch):
    path = log(*[request(number % 5) for number in range(20)])
    assert keys("sound", "--from", path)[1]["summary"]["log"] == {
        "requests": 5,
        "pairs": 4,
        "sampled": False,
    }
    for module, limit in ((sample, "MOST_BODIES"), (from_log, "MOST_PAIRS")):
        with monkeypatch.context() as patch:
            patch.setattr(module, limit, 2)
            assert "a sample of" in command("keys", "--from", path, *KEY, "sound").out


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"contents": [{"parts": [{"text": "Hi"}]}]}, "only gemini"),
        ({"request_fp": "sha256:" + "0" * 64, "requested_model": "m"}, "bodies"),
        ({"model": "m", "messages": [{"role": "user", "content": "Hi"}]}, "no text or member"),
    ],
)
def test_a_log_that_gives_no_pair_is_an_error(log, entry, words):
    done = command("keys", "--from", log(entry), *KEY, "sound")
    assert done.status == 2
    assert words in done.err
