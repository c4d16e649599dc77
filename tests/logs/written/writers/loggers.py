"""Writes records.jsonl through Python's loggers, OpenTelemetry's console exporter and vcrpy."""

import json
import logging
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import brotli
import structlog
import vcr
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor

records = list(map(json.loads, Path("records.jsonl").read_text().splitlines()))

log = logging.getLogger("shop")
log.addHandler(handler := logging.FileHandler("../logging.log", "w"))
handler.setFormatter(logging.Formatter("%(asctime)s [%(levelname)s] %(message)s"))
log.warning("server started with %s", {"port": 8080})
for record in records:
    log.warning("llm call %s done", json.dumps(record))

with Path("../structlog.log").open("w") as file:
    log = structlog.wrap_logger(structlog.PrintLogger(file), [structlog.processors.JSONRenderer()])
    log.info("server started")
    for record in records:
        log.info("llm call", record=json.dumps(record))

with Path("../console-spans.json").open("w") as file:
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=file)))
    provider.get_tracer("shop").start_span("GET /ask").end()
    for record in records:
        attributes = {
            f"samebytes.{name}": json.dumps(value) if isinstance(value, dict) else value
            for name, value in record.items()
        }
        provider.get_tracer("shop").start_span("chat", attributes=attributes).end()


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        reply = {"model": records[0]["response_model"], "usage": records[0]["usage"]}
        self.send_response(200)
        self.send_header("Content-Encoding", "br")
        self.end_headers()
        self.wfile.write(brotli.compress(json.dumps(reply).encode()))


server = HTTPServer(("127.0.0.1", 0), Provider)
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{server.server_port}/v1/chat/completions"
with vcr.use_cassette("../vcrpy-brotli.yaml", record_mode="all"):
    for record in records:
        headers = {"Content-Type": "application/json"}
        urllib.request.urlopen(urllib.request.Request(url, record["body"].encode(), headers))
