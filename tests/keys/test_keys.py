"""`samebytes keys` against real programs, each with one mistake."""

import hashlib
import json
import sys
import threading
import xml.etree.ElementTree as xml
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from samples import command
from suite.described import departures
from suite.stored import PAIRS
from support import ROOT

from samebytes.keys import wording

KEY = ["--", sys.executable, ROOT / "tests/keys/key.py"]


def keys(mistake, *options):
    done = command("keys", "--json", *options, *KEY, *mistake.split())
    document = json.loads(done.out)
    assert list(departures(document, "keys")) == []
    assert document["summary"]["ok"] == (done.status == 0)
    return done.status, document


def found(document, kind="collision"):
    return [finding["pointer"] for finding in document["findings"] if finding["kind"] == kind]


@pytest.mark.parametrize("api", ["chat", "responses", "anthropic", "gemini"])
def test_a_sound_key_passes(api):
    status, document = keys("sound", "--api", api, "--strict")
    assert (status, {finding["kind"] for finding in document["findings"]}) == (0, {"left-out"})


@pytest.mark.parametrize(
    ("mistake", "pointer", "words"),
    [
        ("forgets reasoning_effort", "/reasoning_effort", "is not in the key"),
        ("forgets tool_choice", "/tool_choice", "is not in the key"),
        ("forgets tools", "/tools", "is not in the key"),
        ("forgets min_p", "/min_p", "settings that it does not know"),
        ("forgets-images", "/messages/*/content/*/image_url", "is not in the key"),
        ("forgets-assistants", "/messages/*", 'where role is "assistant"'),
        ("forgets-everywhere description", "", "any member named description"),
        ("lower-case", "", "letter case"),
        ("strips", "", "white space"),
        ("clips", "/messages/*/content", "long text"),
        ("rounds", "", "small differences"),
        ("drops-zeros", "", "against absent"),
        ("sorts-turns", "/messages", "order"),
        ("joins-turns", "/messages", "where one value ends"),
        ("crc-32", "/messages/*/content", "checksum"),
        ("short 6", "/messages/*/content", "by chance"),
        ("constant", "", "the request is not in the key"),
    ],
)
def test_one_mistake_is_one_finding_at_its_place(mistake, pointer, words):
    status, document = keys(mistake)
    [finding] = [each for each in document["findings"] if each["kind"] == "collision"]
    assert (status, finding["pointer"]) == (1, pointer)
    assert words in finding["message"]
    assert finding["a"] != finding["b"]


@pytest.mark.parametrize(
    ("api", "mistake", "pointers"),
    [
        ("chat", "forgets top_p temperature", {"/temperature", "/top_p"}),
        ("responses", "forgets previous_response_id", {"/previous_response_id"}),
        ("anthropic", "forgets system thinking", {"/system", "/thinking"}),
        ("gemini", "forgets-everywhere thinkingConfig", {"/generationConfig/thinkingConfig"}),
        ("gemini", "forgets-the-url", {""}),
    ],
)
def test_each_forgotten_member_is_found_in_each_api(api, mistake, pointers):
    assert sorted(found(keys(mistake, "--api", api)[1])) == sorted(pointers)


def test_the_text_shows_the_pair_and_what_comes_of_it():
    done = command("keys", "--api", "gemini", *KEY, "forgets-the-url")
    assert [line.strip() for line in done.out.splitlines()[:4]] == [
        "COLLISION  the key misses the model in the URL",
        "One model's answer is served for another's.",
        "a: /v1beta/models/gemini-2.5-flash:generateContent",
        "b: /v1beta/models/gemini-2.5-pro:generateContent",
    ]


def test_every_change_has_its_words():
    words = {"different": wording.MISSED, "same": wording.SPLIT_BY, "free": wording.LEFT_OUT}
    lacking = {p["change"] for p in PAIRS if p["change"] not in {*words[p["expect"]], "value"}}
    assert lacking == set()


@pytest.mark.parametrize(
    ("mistake", "words"), [("text-as-sent", "order of members"), ("per-process", "new process")]
)
def test_a_split_fails_only_when_strict(mistake, words):
    status, document = keys(mistake)
    first = document["findings"][0]
    assert (status, first["kind"], first["pointer"]) == (0, "split", "")
    assert words in first["message"]
    assert keys(mistake, "--strict")[0] == 1


def test_what_is_free_may_be_left_out_until_it_is_distinct():
    status, document = keys("leaves-out-users")
    assert status == 0
    assert {"/user", "/metadata", "/stream", "/store"} <= set(found(document, "left-out"))
    status, document = keys("leaves-out-users", "--distinct", "/user", "--distinct", "/metadata/t")
    assert (status, found(document)) == (1, ["/user", "/metadata/t"])
    assert keys("sound", "--distinct", "/user", "--distinct", "/metadata/t")[0] == 0
    assert keys("leaves-out-nulls", "--distinct", "/temperature")[0] == 0


def test_an_ignored_member_is_not_asked_about():
    assert keys("forgets-images", "--ignore", "/messages/*/content/*/image_url")[0] == 0
    assert found(keys("forgets seed n", "--ignore", "/seed")[1]) == ["/n"]


@pytest.mark.parametrize(
    ("mistake", "why", "kind"),
    [
        ("fresh-id", "new every time", "split"),
        ("refuses tide", "refused", "refused"),
        ("dies guided_choice", "exited with status 1", "refused"),
    ],
)
def test_a_run_that_proves_too_little_is_status_2(mistake, why, kind):
    status, document = keys(mistake)
    assert status == 2
    assert why in document["summary"]["unproven"]
    assert found(document, kind)


def test_a_few_refusals_are_named_and_pass():
    status, document = keys("refuses reasoning_effort")
    assert (status, found(document, "refused")) == (0, ["/reasoning_effort"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--", "no-such-program"], "no-such-program"),
        (["--", sys.executable, "-c", "pass"], "printed nothing"),
        (["--", sys.executable, "-c", "print('a'); print('b'); print('c')"], "more than two"),
        ([], "Name one target"),
        (["--distinct", "user", *KEY, "sound"], "JSON Pointer"),
        (["--distinct", "/messages/*/mine", *KEY, "sound"], "no pair differs there"),
        (["--distinct", "/user", "--ignore", "/user", *KEY, "sound"], "also ignored"),
        (["--ignore", "/*", *KEY, "sound"], "nothing to check"),
    ],
)
def test_a_run_that_cannot_start_says_why(arguments, words):
    done = command("keys", *arguments)
    assert (done.status, done.out) == (2, "")
    assert words in done.err


def test_known_failures_excuse_their_own_pairs_and_go_stale(tmp_path):
    [finding, *_] = keys("forgets seed")[1]["findings"]
    (known := tmp_path / "known").write_text("\n".join(finding["pairs"]))
    assert keys("forgets seed", "--known-failures", known)[0] == 0
    assert keys("forgets seed n", "--known-failures", known)[0] == 1
    status, document = keys("sound", "--known-failures", known)
    assert (status, len(document["summary"]["stale"])) == (1, len(finding["pairs"]))


def test_reports(tmp_path):
    paths = [tmp_path / f"keys.{suffix}" for suffix in ("json", "xml", "md", "html")]
    _, document = keys("forgets seed", *(word for path in paths for word in ("--report", path)))
    assert json.loads(paths[0].read_text()) == document
    assert [each.get("name") for each in xml.parse(paths[1]).findall(".//*[failure]")] == [
        "/seed is not in the key"
    ]
    assert all("/seed is not in the key" in path.read_text() for path in paths[2:])


class Proxy(BaseHTTPRequestHandler):
    """Its key is the body alone, as sent."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.paths.add(self.path)
        self.send_response(200)
        self.send_header("X-Key", hashlib.sha256(body).hexdigest())
        self.end_headers()

    def log_message(self, *_):
        pass


def test_a_url_gets_each_body_at_its_own_path():
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        server.paths = set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/google{{path}}"
        done = command("keys", "--api", "gemini", "--url", url, "--answer-header", "x-key")
        server.shutdown()
    assert (done.status, done.out.count("COLLISION")) == (1, 1)
    assert "the model in the URL" in done.out
    assert "/google/v1beta/models/gemini-2.5-pro:generateContent" in server.paths
