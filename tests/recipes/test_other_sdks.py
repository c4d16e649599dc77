"""The manual's recipes, and the SDKs that only these tests install. All run under `record`."""

import json
import os
import sys

import pytest
from support import blocks, run

from samebytes.providers.endpoints import ENDPOINTS, KEYS

RECORDER = "import asyncio, samebytes\nrecorder = samebytes.Recorder('inside.jsonl')\n"
LANGCHAIN_CALLS = """
async def streamed():
    return [chunk.text async for chunk in model.astream("Three")]

assert model.invoke("One").text
assert any([chunk.text for chunk in model.stream("Two")])
assert any(asyncio.run(streamed()))
"""
PYDANTIC_AI_CALLS = """
async def main():
    assert (await agent.run("One")).output
    async with agent.run_stream("Two") as answer:
        assert await answer.get_output()

asyncio.run(main())
"""
GENAI_CALLS = """
assert client.models.generate_content(model="gemini", contents="One").text
assert list(client.models.generate_content_stream(model="gemini", contents="Two"))[0].text
assert asyncio.run(client.aio.models.generate_content(model="gemini", contents="Three")).text
"""
UNCHANGED = """
import json

import anthropic
import boto3
from google import genai

gemini = genai.Client()
assert gemini.models.generate_content(model="gemini", contents="Hello").text
assert list(gemini.models.generate_content_stream(model="gemini", contents="Hello"))[0].text

bedrock = boto3.client("bedrock-runtime")
model = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
ask = {"modelId": model, "messages": [{"role": "user", "content": [{"text": "Hello"}]}]}
assert bedrock.converse(**ask)["output"]["message"]["content"][0]["text"]
assert any(["contentBlockDelta" in event for event in bedrock.converse_stream(**ask)["stream"]])

native = {"max_tokens": 9, "messages": [{"role": "user", "content": "Hello"}]}
ask = {"modelId": model, "body": json.dumps(native | {"anthropic_version": "bedrock-2023-05-31"})}
assert json.load(bedrock.invoke_model(**ask)["body"])["content"][0]["text"]
events = list(bedrock.invoke_model_with_response_stream(**ask)["body"])
assert json.loads(events[-1]["chunk"]["bytes"])["type"] == "message_stop"

with anthropic.AnthropicBedrock().messages.stream(model=model, **native) as stream:
    assert stream.get_final_text()
"""


def under_record(script, folder):
    """With no key, base URL or profile of whoever runs the tests."""
    known = {*KEYS, *(name for each in ENDPOINTS for name in each.variables)}
    theirs = ("AWS_", "GOOGLE_", "LANGCHAIN_", "LANGSMITH_")
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in known and not name.startswith(theirs)
    }
    environment |= {"HOME": str(folder), "AWS_EC2_METADATA_DISABLED": "true"}
    done = run("record", "--", sys.executable, "-c", script, cwd=folder, env=environment)
    assert done.returncode == 0, done.stderr
    return records_in(folder / "calls.jsonl")


def records_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def recipe(name):
    [code] = [
        code for code in blocks("docs/reference/record.md", "python") if code[2:].startswith(name)
    ]
    return code


def for_anthropic(code):
    return code.replace("OpenAI", "Anthropic").replace("openai", "anthropic")


@pytest.mark.parametrize(
    ("script", "calls"),
    [
        pytest.param(recipe("LangChain") + LANGCHAIN_CALLS, 3, id="langchain-openai"),
        pytest.param(
            for_anthropic(recipe("LangChain")) + LANGCHAIN_CALLS, 3, id="langchain-anthropic"
        ),
        pytest.param(recipe("pydantic-ai") + PYDANTIC_AI_CALLS, 2, id="pydantic-ai"),
        pytest.param(recipe("google-genai") + GENAI_CALLS, 3, id="google-genai on plain httpx"),
    ],
)
def test_a_recipe_records_just_what_the_gateway_saw(tmp_path, script, calls):
    def essence(records):
        names = ("request_fp", "requested_model", "response_model", "response_id", "usage")
        return sorted([record[name] for name in names] for record in records)

    outside = under_record(RECORDER + script, tmp_path)
    assert len(outside) == calls
    assert essence(records_in(tmp_path / "inside.jsonl")) == essence(outside)


def test_google_s_and_amazon_s_sdks_need_no_change_and_no_key(tmp_path):
    records = under_record(UNCHANGED, tmp_path)
    apis = [record["blocks"]["rules"].partition("/")[0] for record in records]
    assert apis == ["gemini"] * 2 + ["converse"] * 2 + ["anthropic"] * 3
    claude = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
    assert [record["requested_model"] for record in records] == ["gemini"] * 2 + [claude] * 5
    assert all(record["usage"] for record in records)
    # Converse's answers name no model.
    assert [bool(record["response_model"]) for record in records] == [
        api != "converse" for api in apis
    ]
