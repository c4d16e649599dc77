"""The private names of other libraries that we use. If one fails here, mend the file named."""

import gzip
import inspect
import pkgutil

import httpx2
import pytest

SERVER, HTTP2 = "hypercorn.asyncio.tcp_server:TCPServer", "hypercorn.protocol.h2:H2Protocol"
STREAM = "hypercorn.protocol.http_stream:HTTPStream"


@pytest.mark.parametrize(
    ("our_file", "name", "holds"),
    [
        ("gateway/server.py", "hypercorn.app_wrappers:ASGIWrapper", "app"),
        ("gateway/server.py", "hypercorn.asyncio.worker_context:WorkerContext", "max_requests"),
        ("gateway/server.py", f"{SERVER}.run", "self._read_data()"),
        ("gateway/server.py", f"{SERVER}.protocol_send", "self._idle_timeout"),
        ("gateway/server.py", f"{SERVER}._read_data", "self.protocol.handle(RawData("),
        ("gateway/caller.py", STREAM, "self.stream_id ="),
        ("gateway/caller.py", STREAM, "self.send ="),
        ("gateway/caller.py", f"{HTTP2}._flush", "self.connection."),
        ("transport.py", "httpx2:Client.__init__", "self._transport ="),
        ("transport.py", "httpx2:Client.__init__", "self._mounts"),
        ("transport.py", "httpx2:AsyncClient.__init__", "self._transport ="),
        ("transport.py", "httpx2:AsyncClient.__init__", "self._mounts"),
        ("response_copy.py", "httpx2:Response._get_content_decoder", "content-encoding"),
    ],
)
def test_a_private_name_has_not_moved(our_file, name, holds):
    try:
        source = inspect.getsource(pkgutil.resolve_name(name))
    except (ImportError, AttributeError):
        source = ""
    assert holds in source, f"{name} has moved or lost `{holds}`; mend recording/{our_file}"


def test_httpx2_s_decoder_still_gives_pieces():
    response = httpx2.Response(200, headers={"Content-Encoding": "gzip"}, content=iter(()))
    pieces = response._get_content_decoder().decode(gzip.compress(b"ab"))
    assert list(pieces) == [b"ab"], "mend recording/response_copy.py"
