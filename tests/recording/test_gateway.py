"""The gateway's guarantees: a real process that forwards to a server on loopback."""

import gzip
import http.client
import json
import os
import signal
import socket
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import httpx2
import pytest
from recording.gateway_rig import (
    FIRST,
    LAST,
    TIMEOUT,
    eventually,
    loopback_server,
    pointed_at,
    served,
    without_providers,
)
from samples import SECRET, chat

import samebytes
from samebytes.recording.gateway.app import MAX_VALUES
from samebytes.recording.gateway.caller import MAX_BODY_BYTES
from samebytes.suite.schemas import schema_violation

pytestmark = pytest.mark.skipif(os.name != "posix", reason="stops the gateway with signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

KEY = "sk-a-key-that-must-not-leak"
BODY = json.dumps(chat(), indent=1).encode()


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with loopback_server() as upstream, loopback_server() as bystander, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        environment = pointed_at(upstream.url)
        environment["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        environment["OPENAI_API_BASE"] = f"http://ann:p%40ss@{upstream.host}/own/?tenant=7"
        environment |= dict.fromkeys(("http_proxy", "HTTP_PROXY", "ALL_PROXY"), bystander.url)
        with served(tmp_path_factory.mktemp("gateway"), environment, "--forward") as gateway:
            yield gateway, upstream, bystander


@pytest.fixture
def upstream(rig):
    upstream = rig[1]
    upstream.received.clear()
    upstream.go_on.clear()
    upstream.hung_up.clear()
    return upstream


@pytest.fixture
def bystander(rig):
    """Named as the proxy, and wherever a request tries to choose its destination."""
    return rig[2]


@pytest.fixture
def gateway(rig, upstream, bystander):
    gateway = rig[0]
    gateway.log.write_text("")
    yield gateway
    assert bystander.received == []
    told = gateway.log.read_text() + gateway.errors.read_text()
    assert not [word for word in (KEY, SECRET, "crumb", "p%40ss", "Traceback") if word in told]


def connect(http2=False):
    limits = httpx2.Limits(max_connections=None)
    transport = httpx2.HTTPTransport(http1=not http2, http2=http2, limits=limits, verify=False)
    headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
    return httpx2.Client(transport=transport, headers=headers, timeout=TIMEOUT, trust_env=False)


@pytest.fixture(params=["HTTP/1.1", "HTTP/2"])
def client(request):
    with connect(http2=request.param == "HTTP/2") as client:
        client.version = request.param
        yield client


def begin(client, url, act):
    request = client.build_request("POST", url, content=BODY, headers={"act": act})
    response = client.send(request, stream=True)
    return response, response.iter_raw()


def plain_connection(gateway):
    url = httpx2.URL(gateway.url)
    return closing(http.client.HTTPConnection(url.host, url.port, timeout=TIMEOUT))


def test_a_call_passes_unchanged_and_is_recorded_before_its_answer_ends(gateway, upstream, client):
    labels = {
        "samebytes-case": "café".encode(),
        "Samebytes-Session": "s",
        "samebytes-template-version": "t@1",
    }
    response = client.post(f"{gateway.url}?key={KEY}", content=BODY, headers=labels)
    assert (response.http_version, response.content) == (client.version, FIRST + LAST)
    assert response.headers["set-cookie"] == "crumb=from-upstream"
    assert "keep-alive" not in response.headers

    [received] = upstream.received
    assert (received.target, received.body) == (f"/v1/chat/completions?key={KEY}", BODY)
    sent = {name: value for name, value in client.headers.items() if name != "connection"}
    assert received.headers == sent | {"host": upstream.host, "content-length": str(len(BODY))}

    [record] = gateway.records()
    assert schema_violation(record, "record") is None
    del record["time"], record["blocks"], record["run"]
    assert record == {
        "request_fp": samebytes.fingerprint_json(BODY),
        "template_version": "t@1",
        "requested_model": "gpt",
        "response_model": "last",
        "url": f"{upstream.url}/v1/chat/completions",
        "case": "café",
        "session": "s",
        "attempt": 1,
        "status": 200,
        "response_id": "r1",
        "usage": {"prompt_tokens": 9},
    }


def test_each_variable_keeps_its_own_path_query_and_credentials(gateway, upstream, client):
    client.post(gateway.variables["OPENAI_API_BASE"] + "/m/a%2Fb@1:c?alt=sse", content=BODY)
    [received] = upstream.received
    assert received.target == "/own/m/a%2Fb@1:c?tenant=7&alt=sse"
    assert received.headers["authorization"] == "Basic YW5uOnBAc3M="
    assert gateway.records()[0]["url"] == f"{upstream.url}/own/m/a%2Fb@1:c"


def test_a_compressed_answer_passes_as_it_is_and_is_read(gateway, upstream, client):
    client.headers["Accept-Encoding"] = "unheard-of, gzip;q=0.5"
    _, chunks = begin(client, gateway.url, "gzip")
    assert gzip.decompress(b"".join(chunks)) == FIRST + LAST
    assert upstream.received[0].headers["accept-encoding"] == "gzip;q=0.5"
    assert gateway.records()[0]["usage"] == {"prompt_tokens": 9}


def test_what_is_no_call_passes_without_a_record(gateway, upstream, client):
    assert client.get(gateway.base + "/models").status_code == 200
    assert [(each.method, each.target) for each in upstream.received] == [("GET", "/v1/models")]
    assert gateway.records() == []


def test_a_body_with_no_fingerprint_passes_and_leaves_a_trace(gateway, upstream, client):
    cut = json.dumps(chat(model="m", user="\ud83d"))
    assert client.post(gateway.url, content=cut).content == FIRST + LAST
    [record] = gateway.records()
    seen = [record[name] for name in ("request_fp", "refused", "requested_model", "status")]
    assert seen == [None, "lone-surrogate", "m", 200]
    assert schema_violation(record, "record") is None


@linux_only
def test_it_listens_on_loopback_alone(gateway):
    sockets = {path.readlink().name for path in Path(f"/proc/{gateway.process.pid}/fd").iterdir()}
    tables = Path("/proc/net").glob("tcp*")
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    listening = [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]
    assert listening == [f"0100007F:{httpx2.URL(gateway.url).port:04X}"]


@pytest.mark.parametrize(
    "target",
    [
        "http://{other}/v1/chat/completions",
        "http://{other}{base}/chat/completions",
        "//{other}{base}/chat/completions",
        "{base}//{other}/chat/completions",
        "{base}/\\{other}/chat/completions",
        "{base}@{other}/chat/completions",
        "{base}:80@{other}/",
        "{base}/../admin",
        "{base}/a/%2e%2E/%2e%2e/admin",
        "{base}/a%2f..%2f..%2fadmin",
        "{base}/a\\..\\..\\admin",
        "{base}/chat#fragment",
        "/0123456789abcdef/OPENAI_BASE_URL/v1/chat/completions",
        "/v1/chat/completions",
    ],
)
def test_a_target_cannot_choose_the_destination(gateway, upstream, bystander, target):
    with plain_connection(gateway) as connection:
        target = target.format(other=bystander.host, base=httpx2.URL(gateway.base).path)
        connection.request("POST", target, BODY)
        assert connection.getresponse().status == 404
    assert upstream.received == []


def test_nor_can_a_header(gateway, upstream, bystander, client):
    headers = dict.fromkeys(("Host", "X-Forwarded-Host"), bystander.host)
    client.post(f"{gateway.base}/@{bystander.host}", content=BODY, headers=headers)
    assert [each.headers["host"] for each in upstream.received] == [upstream.host]


def test_it_is_no_tunnel(gateway, upstream, bystander):
    with plain_connection(gateway) as connection:
        connection.request("CONNECT", bystander.host)
        assert connection.getresponse().status == 404


def test_a_redirect_is_handed_back(gateway, upstream, bystander, client):
    response = client.post(
        gateway.url, content=BODY, headers={"act": "redirect", "to": bystander.url}
    )
    assert (response.status_code, response.headers["location"]) == (307, bystander.url)
    assert (len(upstream.received), gateway.records()[0]["status"]) == (1, 307)


def test_a_declared_length_past_the_limit_is_refused_before_the_body_is_sent(gateway, upstream):
    with plain_connection(gateway) as connection:
        connection.request("POST", httpx2.URL(gateway.url).path, b"{", {"Content-Length": 2**40})
        response = connection.getresponse()
        assert (response.status, b"past 64 MiB" in response.read()) == (413, True)
    assert upstream.received == []


def test_so_is_a_body_that_grows_past_it(gateway, upstream):
    pieces = (b" " * 2**20 for _ in range(MAX_BODY_BYTES // 2**20 + 8))
    with connect() as client:
        assert client.post(gateway.url, content=pieces).status_code == 413
        assert upstream.received == []
        assert client.post(gateway.url, content=BODY).status_code == 200


def test_so_is_one_of_too_many_values(gateway, upstream):
    with connect() as client:
        response = client.post(gateway.url, content=b'{"a":[' + b"[]," * (MAX_VALUES // 2))
    assert (response.status_code, upstream.received) == (413, [])


def test_a_compressed_body_passes_with_a_warning(gateway, upstream, client):
    packed = gzip.compress(BODY)
    client.post(gateway.url, content=packed, headers={"Content-Encoding": "gzip"})
    assert ([each.body for each in upstream.received], gateway.records()) == ([packed], [])
    assert "its body is compressed" in gateway.errors.read_text()


def test_a_refusal_reaches_a_program_that_is_still_sending(gateway, client):
    assert client.post(gateway.base + "//", content=b" " * 2**21).status_code == 404
    assert client.post(gateway.url, content=BODY).status_code == 200


def test_a_signed_call_is_told_why_it_cannot_be_forwarded(gateway, upstream, client):
    signed = {"Authorization": f"AWS4-HMAC-SHA256 Credential={KEY}"}
    response = client.post(gateway.url, content=BODY, headers=signed)
    assert (response.status_code, upstream.received) == (400, [])
    assert "SigV4" in response.json()["message"]
    assert gateway.errors.read_text().count("SigV4") == 1


@pytest.mark.parametrize("upstream_is", ["dead", "garbled"])
def test_no_answer_is_a_502_and_a_record_without_a_status(gateway, client, upstream_is):
    dead = gateway.variables["ANTHROPIC_BASE_URL"] + "/v1/messages"
    url = dead if upstream_is == "dead" else gateway.url
    response = client.post(url, content=BODY, headers={"act": "echo_badly"})
    assert response.status_code == 502
    assert "did not answer" in response.text
    assert KEY not in response.text
    [record] = gateway.records()
    assert (record["response_model"], "status" in record) == (None, False)


def test_an_answer_that_breaks_off_looks_broken_and_harms_no_other(gateway, upstream, client):
    _, other = begin(client, gateway.url, "pause")
    with pytest.raises(httpx2.RemoteProtocolError):
        client.post(gateway.url, content=BODY, headers={"act": "die"})
    upstream.go_on.set()
    assert b"".join(other) == FIRST + LAST
    assert [record["response_model"] for record in gateway.records()] == ["first", "last"]


def test_a_hang_up_reaches_the_upstream_and_leaves_a_record(gateway, upstream, client):
    _, chunks = begin(client, gateway.url, "stall")
    assert next(chunks) == FIRST
    client.close()
    assert upstream.hung_up.wait(TIMEOUT)
    assert [record["response_model"] for record in eventually(gateway.records)] == ["first"]


def test_so_does_one_before_any_answer(gateway, upstream):
    with plain_connection(gateway) as connection:
        connection.request("POST", httpx2.URL(gateway.url).path, BODY, {"act": "say_nothing"})
        eventually(lambda: upstream.received)
    assert upstream.hung_up.wait(TIMEOUT)
    assert "status" not in eventually(gateway.records)[0]


@pytest.mark.parametrize("act", ["answer", "late"])
def test_a_client_that_half_closes_gets_its_answer(gateway, act):
    with plain_connection(gateway) as connection:
        connection.request("POST", httpx2.URL(gateway.url).path, BODY, {"act": act})
        connection.sock.shutdown(socket.SHUT_WR)
        assert connection.getresponse().read() == FIRST + LAST
    assert gateway.records()[0]["status"] == 200


@linux_only
@pytest.mark.parametrize("http2", [False, True])
def test_no_socket_outlives_its_client(gateway, http2):
    def descriptors():
        return len(list(Path(f"/proc/{gateway.process.pid}/fd").iterdir()))

    before = descriptors()
    for _ in range(30):
        with connect(http2) as client:
            client.post(gateway.url, content=BODY)
    eventually(lambda: descriptors() <= before + 1)  # one may be to the upstream


def test_a_hundred_streams_are_open_at_once_and_no_chunk_is_held_back(gateway, upstream, client):
    streams = [begin(client, gateway.url, "pause") for _ in range(100)]
    assert [next(chunks) for _, chunks in streams] == [FIRST] * 100
    assert gateway.records() == []
    upstream.go_on.set()
    assert [b"".join(chunks) for _, chunks in streams] == [LAST] * 100
    assert [record["response_model"] for record in gateway.records()] == ["last"] * 100


@linux_only
def test_memory_does_not_grow_with_the_calls(gateway, upstream):
    def resident_after(calls):
        for number in range(calls):
            with plain_connection(gateway) as connection:
                body = json.dumps(chat(user=f"{number}" + "x" * 500_000))
                connection.request("POST", httpx2.URL(gateway.url).path, body)
                assert connection.getresponse().read() == FIRST + LAST
            upstream.received.clear()
        pages = Path(f"/proc/{gateway.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")

    warm = resident_after(30)
    assert resident_after(120) - warm < 20e6  # of the 60 MB that passed


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])
def test_stopping_records_the_open_calls_too(tmp_path, upstream, number):
    with ExitStack() as stack:
        gateway = stack.enter_context(served(tmp_path, pointed_at(upstream.url), "--forward"))
        clients = [stack.enter_context(connect(http2)) for http2 in (False, True)]
        clients[0].post(gateway.url, content=BODY)
        streams = [begin(client, gateway.url, "stall") for client in clients]
        assert [next(chunks) for _, chunks in streams] == [FIRST, FIRST]
        assert gateway.stop(number) == 0
    assert [record["response_model"] for record in gateway.records()] == ["last", "first", "first"]
    assert gateway.errors.read_text().splitlines()[1:] == [
        f"samebytes: wrote 3 records to {gateway.log}"
    ]


def test_without_forward_nothing_leaves_and_a_record_names_where_it_was_meant_for(
    tmp_path, upstream
):
    environment = without_providers() | {"OPENAI_BASE_URL": upstream.url + "/v1"}
    with served(tmp_path, environment) as gateway, connect(http2=True) as client:
        anthropic = gateway.variables["ANTHROPIC_BASE_URL"] + "/v1/messages"
        answers = [client.post(url, content=BODY) for url in (gateway.url, anthropic)]
        answers.append(client.post(gateway.url, content=json.dumps(chat(user="\ud83d"))))
        answers.append(client.post(gateway.url, content=b"{" + SECRET.encode()))
        answers.append(client.post(gateway.base + "/moderations", content=b'{"input":"a"}'))
        answers.append(client.get(gateway.base + "/models"))
    assert [answer.status_code for answer in answers] == [200, 200, 200, 400, 404, 404]
    assert "--forward" in answers[-1].json()["error"]["message"]
    assert upstream.received == []
    assert [(each["url"], each.get("refused")) for each in gateway.records()] == [
        (f"{upstream.url}/v1/chat/completions", None),
        ("https://api.anthropic.com/v1/messages", None),
        (f"{upstream.url}/v1/chat/completions", "lone-surrogate"),
        (f"{upstream.url}/v1/chat/completions", "invalid-json"),
        (f"{upstream.url}/v1/moderations", None),
    ]
    assert SECRET not in gateway.errors.read_text()
