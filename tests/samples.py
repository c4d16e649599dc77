"""Bodies and logs for the tests of the traffic commands."""

import base64
import json
from importlib.metadata import version
from typing import NamedTuple

from click.testing import CliRunner

import samebytes
from samebytes.cli import samebytes as commands

SECRET = "the patient has gout"
URL = "https://api.openai.com/v1/chat/completions"


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def verdicts(self):
        return [row["verdict"] for row in self.rows]


# Before 8.2, click mixes the two streams unless told not to.
_APART = {"mix_stderr": False} if version("click").startswith("8.1.") else {}


def command(*arguments, stdin=None):
    """In this process, which is quicker. Whatever would be a traceback is raised."""
    done = CliRunner(**_APART).invoke(
        commands, list(map(str, arguments)), stdin, catch_exceptions=False
    )
    return Done(done.exit_code, done.stdout, done.stderr)


def lines(entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


def schema(*names):
    return {"type": "object", "properties": {name: {"type": "string"} for name in names}}


def chat(*messages, **members):
    return {"model": "gpt", "messages": list(messages or [user(SECRET)]), **members}


def claude(*messages, **members):
    return chat(*messages, **{"model": "claude", **members})


def record(body, **members):
    """A right record, with its body."""
    text = body if isinstance(body, str) else json.dumps(body)
    fixed = dict.fromkeys(("template_version", "requested_model", "response_model"))
    return {"request_fp": samebytes.fingerprint_json(text), **fixed, "body": text, **members}


def recorded(body, **labels):
    """What the Recorder writes when it keeps no body."""
    records = []
    recorder = samebytes.Recorder(records.append)
    with recorder.labels(**labels):
        recorder.record(body)
    return records[0]


def har(bodies):
    answer = base64.b64encode(b'{"model": "r", "usage": {"n": 1}}').decode()
    response = {"status": 200, "content": {"text": answer, "encoding": "base64"}}
    posts = [{"url": f"{URL}?key=k", "postData": {"text": json.dumps(body)}} for body in bodies]
    requests = [{"url": "https://host/logo.png"}, *posts]
    return {"log": {"entries": [{"request": each, "response": response} for each in requests]}}


def four(digit, template="t1", model="r1", **members):
    """Only the members that the spec requires."""
    fixed = {"template_version": template, "requested_model": "m", "response_model": model}
    return {"request_fp": "sha256:" + str(digit) * 64, **fixed, **members}


def places(row):
    return [f"{found['pointer']} {found['kind']}" for found in row["differences"]]
