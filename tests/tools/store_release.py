"""Adds this release's stored files and public surface to tests/released/. It overwrites nothing."""

import json
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support import ROOT, run, unruly
from test_public_surface import surface

import samebytes

FOLDER = ROOT / "tests" / "released" / samebytes.__version__
ANSWERED = ["numbers/whole-*", "refusals/nan", "chain/categories-and-tools", "divergence/swap"]
PROMPT = '{"fragments":[{"source":"Prompt","content":"Be brief."}],"tool_serial":"[]"}'


def calls(system, properties):
    """One for each API: its URL's path, its body, and a response."""
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in properties}}
    turn, rules = {"role": "user", "content": "Hi"}, {"role": "system", "content": system}
    function, marker = {"name": "find", "parameters": schema}, {"type": "ephemeral"}
    yield (
        "v1/messages",
        {
            "model": "claude-sonnet-4-5",
            "tools": [{"name": "find", "input_schema": schema}],
            "system": [{"type": "text", "text": system, "cache_control": marker}],
            "messages": [turn],
        },
    )
    yield (
        "v1/chat/completions",
        {
            "model": "gpt-4o",
            "tools": [{"type": "function", "function": function}],
            "messages": [rules, turn],
        },
    )
    yield (
        "v1/responses",
        {
            "model": "gpt-4o",
            "tools": [{"type": "function", **function}],
            "input": [rules, turn],
        },
    )
    yield (
        "v1beta/models/gemini-2.5-flash:generateContent",
        {
            "tools": [{"functionDeclarations": [function]}],
            "systemInstruction": {"parts": [{"text": system}]},
            "contents": [{"role": "user", "parts": [{"text": "Hi"}]}],
        },
    )
    yield (
        "model/anthropic.claude-sonnet-4-5/converse",
        {
            "toolConfig": {
                "tools": [{"toolSpec": {"name": "find", "inputSchema": {"json": schema}}}]
            },
            "system": [{"text": system}, {"cachePoint": {"type": "default"}}],
            "messages": [{"role": "user", "content": [{"text": "Hi"}]}],
        },
    )


def record(name, keep_body, system="Be brief.", properties="ab"):
    recorder = samebytes.Recorder(FOLDER / f"{name}.jsonl", keep_body)
    for path, body in calls(system, properties):
        with recorder.labels(template_version="support@1", case=path, session=path):
            response = {"id": "r1", "model": "served-1", "usage": {"input_tokens": 9}}
            recorder.record(body, response, url=f"https://llm.example/{path}", status=200)


def record_outlines(name, system):
    """As a starter's hook logs them, with no blocks."""
    record(name, keep_body=False, system=system)
    lines = (FOLDER / f"{name}.jsonl").read_text().splitlines()
    kept = ({n: v for n, v in json.loads(line).items() if n != "blocks"} for line in lines)
    save(f"{name}.jsonl", "".join(json.dumps(each) + "\n" for each in kept))


def save(name, text):
    (FOLDER / name).write_bytes(text.encode())


FOLDER.mkdir()
record("with-bodies", keep_body=True)
record("reordered", keep_body=False, properties="ba")
record("edited", keep_body=False, system="Be kind.")
samebytes.Recorder(FOLDER / "refused.jsonl").record('{"model":"gpt-4o","input":"\\ud83e"}')
run("drift", "--update", FOLDER / "baseline.jsonl", FOLDER / "with-bodies.jsonl")
run(
    "drift",
    "--update",
    "--mask",
    "brief|kind",
    FOLDER / "masked.jsonl",
    FOLDER / "with-bodies.jsonl",
)
os.environ["SAMEBYTES_KEY"] = "a key"
record_outlines("outlines", "Be brief.")
record_outlines("outlines-edited", "Be kind.")
run("vendor", FOLDER / "vectors")
only = [f"--only={glob}" for glob in ANSWERED]
save("answers.jsonl", run("adapter", stdin=run("requests", *only).stdout).stdout)
save(
    "report.json",
    run("check", "--json", *only, "--only=probes/*-256-kib", *unruly("recipe")).stdout,
)
save("chain.json", run("chain", "--json", "-", stdin=PROMPT).stdout)
save(
    "known-failures.txt",
    "numbers/whole-float\nnumbers/whole-float-ending-in-zeros fingerprint\n"
    "numbers/whole-tie-with-zeros-after-the-point\nprobes/request-256-kib\n",
)
save("surface.json", json.dumps(surface(), indent=2) + "\n")
