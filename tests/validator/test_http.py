import hashlib
import json
import socket
import time

import pytest
from support import check, failures, run

import samebytes
from samebytes.validator.adapter import answer_to

FEW = ["--only", "structure", "--op", "fingerprint"]
ONE = "structure/null-member"
TOKEN = "s3cret/t0ken"


def adapter(handler, body):
    handler.reply(200, answer_to(body))


def except_once(misbehave):
    return lambda handler, body: (misbehave if ONE.encode() in body else adapter)(handler, body)


def trickle(handler, _):
    handler.reply(200)
    for _ in range(100):
        handler.wfile.write(b" ")
        time.sleep(0.1)


def test_an_adapter_behind_a_url_conforms(serve):
    status, report = check("--strict", "--skip", "probes/*-mib", "--url", serve(adapter))
    assert (status, report["conforms"]) == (0, True)


@pytest.mark.parametrize(
    ("misbehave", "verdict", "detail"),
    [
        (lambda handler, _: handler.reply(500, b"oops"), "error", "HTTP 500: oops"),
        (lambda handler, _: handler.reply(200, b"<html>"), "error", "not JSON"),
        (lambda handler, _: handler.reply(200, b" " * 17 * 2**20), "error", "16 MiB"),
        (lambda handler, _: None, "crash", "broke off"),
        (trickle, "timeout", "no answer in 2 s"),
    ],
)
def test_one_bad_response_costs_one_vector(serve, misbehave, verdict, detail):
    _, report = check(*FEW, "--timeout", 2, "--url", serve(except_once(misbehave)))
    [failure] = failures(report)
    assert (failure["id"], failure["verdict"]) == (ONE, verdict)
    assert detail in failure["detail"]


def test_redirects_are_not_followed(serve):
    visits = []
    elsewhere = serve(lambda handler, body: (visits.append(body), adapter(handler, body)))
    done = run("check", "--url", serve(lambda handler, _: handler.reply(307, Location=elsewhere)))
    assert (done.returncode, visits) == (2, [])
    assert "redirects are not followed" in done.stderr


@pytest.mark.parametrize("raw", [[], ["--raw", "fingerprint"]])
def test_a_refused_connection_is_status_2(raw):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = run("check", *raw, "--url", f"http://127.0.0.1:{unheard.getsockname()[1]}/")
    assert done.returncode == 2
    assert "cannot connect" in done.stderr


@pytest.mark.parametrize("status", [200, 400, 500])
def test_secrets_are_sent_and_never_shown_even_if_echoed(serve, tmp_path, status):
    seen = set()

    def echo(handler, _):
        seen.add(handler.headers["Authorization"])
        text = f"{handler.headers['Authorization']} {TOKEN} {handler.path}"
        handler.reply(status, f"{text} {text.replace('/', chr(92) + '/')}".encode())

    reports = [f"--report={tmp_path}/report.{suffix}" for suffix in ("json", "xml", "md")]
    target = ["--url", serve(echo) + "?key=qu3ry", "--header", f"Authorization: Bearer {TOKEN}"]
    done = run("check", *FEW, *reports, "--verbose", "--raw", "fingerprint", *target)
    shown = done.stdout + done.stderr + "".join(path.read_text() for path in tmp_path.iterdir())
    shown += run("check", *target).stderr
    assert seen == {f"Bearer {TOKEN}"}
    assert "[hidden]" in shown
    assert not any(secret in shown for secret in ("s3cret", "t0ken", "qu3ry"))


def test_a_witness_leaves_no_start_of_a_secret_where_it_cuts_an_answer(serve):
    url = serve(lambda handler, _: handler.reply(200, f"{'x' * 194}{TOKEN}".encode()))
    _, report = check(
        "--only", ONE, "--raw", "fingerprint", "--url", url, "--header", f"Key: {TOKEN}"
    )
    assert report["witnesses"]
    assert "s3cret" not in json.dumps(report)


@pytest.mark.parametrize("header", ["s3cret", "A: s3cret\r\nB: c", "A: s3cret\xe9"])
def test_a_malformed_header_is_not_repeated(serve, header):
    done = run("check", "--url", serve(adapter), "--header", header)
    assert done.returncode == 2
    assert "s3cret" not in done.stderr


def bare(handler, body):
    try:
        handler.reply(200, {"data": [{"a/b": samebytes.fingerprint_json(body)}]})
    except samebytes.InputError as error:
        handler.reply(400 if error.code == "invalid-json" else 422, error.code)


def test_a_bare_endpoint_conforms_through_a_pointer(serve):
    target = ["--raw", "fingerprint", "--url", serve(bare)]
    status, report = check("--strict", "--skip", "probes", *target, "--pointer", "/data/0/a~1b")
    assert (status, report["conforms"]) == (0, True)
    assert "no JSON string at '/data'" in run("check", *FEW, *target, "--pointer", "/data").stdout
    assert "--pointer picks" in run("check", *FEW, *target).stdout


@pytest.mark.parametrize("escaped", [True, False])
def test_the_recipes_hash_alone_is_told_its_mistakes(serve, escaped):
    def recipe(handler, body):
        try:
            value = json.loads(body)
            text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=escaped)
            handler.reply(200, b"sha256:" + hashlib.sha256(text.encode()).hexdigest().encode())
        except ValueError:
            handler.reply(400)

    language = ["--language", "python"] * escaped
    done = run(
        "check", "--skip", "probes", *language, "--raw", "fingerprint", "--url", serve(recipe)
    )
    assert done.returncode == 1
    for words in ("sorted by code point", "keeps-point-zero", "json.dumps"):
        assert words in done.stdout
    assert ("Fix in Python" in done.stdout) == escaped
    assert "unexplained" not in done.stdout
    assert "first difference" not in done.stdout


@pytest.mark.parametrize("status", [307, 401, 404])
def test_a_bare_endpoint_that_is_not_reached_is_status_2(serve, status):
    url = serve(lambda handler, _: handler.reply(status))
    done = run("check", "--raw", "fingerprint", "--url", url)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"HTTP {status}" in done.stderr


@pytest.mark.parametrize("pointer", ["data.hash", ".data.hash", "$.data.hash", "data/hash"])
def test_a_dotted_path_is_respelled_as_a_pointer(serve, pointer):
    done = run("check", "--raw", "fingerprint", "--url", serve(bare), "--pointer", pointer)
    assert done.stderr.rstrip().endswith(" /data/hash")
