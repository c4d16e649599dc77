"""The Recorder under the real SDKs, against a provider on loopback."""

import asyncio
import gc
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import anthropic
import openai
import pytest
from samples import SECRET, user

import samebytes
from samebytes.providers.token_counts import counts_in
from samebytes.suite.schemas import schema_violation

KEY = "dummy-key"
APIS = ["chat", "responses", "anthropic"]


def connect(api, url, recorder=None, is_async=False, **options):
    """The SDK's client, and a function that makes a call through it."""
    sdk, name = (anthropic, "Anthropic") if api == "anthropic" else (openai, "OpenAI")
    http = (sdk.DefaultAsyncHttpxClient if is_async else sdk.DefaultHttpxClient)(trust_env=False)
    client = getattr(sdk, "Async" * is_async + name)(
        base_url=url,
        api_key=KEY,
        http_client=recorder.attach(http) if recorder else http,
        **options,
    )

    def call(model="m", text=SECRET, **more):
        if api == "anthropic":
            return client.messages.create(model=model, max_tokens=9, messages=[user(text)], **more)
        if api == "responses":
            return client.responses.create(model=model, input=text, **more)
        return client.chat.completions.create(model=model, messages=[user(text)], **more)

    return client, call


@pytest.fixture
def records():
    return []


@pytest.fixture
def recorder(records):
    return samebytes.Recorder(records.append)


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("model", ["plain", "gzip"])
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("is_async", [False, True])
def test_a_call_becomes_one_record(provider, recorder, records, api, model, stream, is_async):
    client, call = connect(api, provider.url, recorder, is_async)

    async def in_a_task():
        async with client:
            answer = await call(model, stream=stream)
            return [event async for event in answer] if stream else [answer]

    with recorder.labels(template_version="t@1", case="c", session="s"):
        if is_async:
            answers = asyncio.run(in_a_task())
        else:
            answers = list(call(model, stream=True)) if stream else [call(model)]

    [record] = records
    assert f"{model}-2026" in repr(answers)
    assert record["request_fp"] == samebytes.fingerprint_json(provider.received[0])
    assert (record["requested_model"], record["response_model"]) == (model, f"{model}-2026")
    assert (record["template_version"], record["case"], record["session"]) == ("t@1", "c", "s")
    assert (record["attempt"], record["status"]) == (1, 200)
    assert record["blocks"]["rules"].startswith(f"{api}/")
    tokens = counts_in(record["usage"])
    assert (tokens.cached, tokens.total) == (4, 9)
    assert schema_violation(record, "record") is None


def test_usage_is_gathered_over_a_stream(provider, recorder, records):
    list(connect("anthropic", provider.url, recorder)[1](stream=True))
    expected = {"input_tokens": 5, "cache_read_input_tokens": 4, "output_tokens": 7}
    assert records[0]["usage"] == expected


@pytest.mark.parametrize("api", APIS)
def test_the_request_and_the_answer_are_unchanged(provider, recorder, api):
    answers = [connect(api, provider.url, each)[1]() for each in (None, recorder)]
    assert answers[0] == answers[1]
    assert provider.received[0] == provider.received[1]
    assert provider.headers[0] == provider.headers[1]


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("stream", [False, True])
def test_each_attempt_has_a_record(provider, recorder, records, api, stream):
    answer = connect(api, provider.url, recorder)[1]("busy", stream=stream)
    if stream:
        list(answer)
    seen = [(r["attempt"], r["status"], r["response_model"]) for r in records]
    assert seen == [(1, 429, None), (2, 200, "busy-2026")]


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("ending", ["closed", "dropped", "client closed"])
def test_an_abandoned_stream_is_recorded(provider, recorder, records, api, ending):
    client, call = connect(api, provider.url, recorder)
    with recorder.labels(case="left"):
        stream = call("stall", stream=True)
    next(stream)  # the provider sends no more, so this hangs if the first event is held back
    assert records == []
    if ending == "dropped":
        del stream
        gc.collect()
    else:
        (stream if ending == "closed" else client).close()
    assert [(r["case"], r["response_model"]) for r in records] == [("left", "stall-2026")]


@pytest.mark.parametrize("api", APIS)
def test_a_cancelled_task_is_recorded(provider, recorder, records, api):
    async def read(stream, started):
        async for _ in stream:
            started.set()

    async def main():
        client, call = connect(api, provider.url, recorder, is_async=True)
        async with client:
            started = asyncio.Event()
            task = asyncio.create_task(read(await call("stall", stream=True), started))
            await started.wait()
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            assert [record["response_model"] for record in records] == ["stall-2026"]

    asyncio.run(main())


@pytest.mark.parametrize("api", ["chat", "anthropic"])
@pytest.mark.parametrize("is_async", [False, True])
def test_a_failed_connection_is_recorded(recorder, records, api, is_async):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        _, call = connect(api, url, recorder, is_async, max_retries=0)
        with pytest.raises((openai.APIConnectionError, anthropic.APIConnectionError)):
            asyncio.run(call()) if is_async else call()
    [record] = records
    assert record["response_model"] is None
    assert "status" not in record


@pytest.mark.parametrize("api", ["chat", "anthropic"])
@pytest.mark.parametrize("is_async", [False, True])
def test_many_calls_at_once_keep_their_own_labels(provider, tmp_path, api, is_async):
    recorder = samebytes.Recorder(tmp_path / "log", keep_body=True)
    client, call = connect(api, provider.url, recorder, is_async)

    def in_a_thread(number):
        with recorder.labels(case=f"m{number}"):
            list(call(f"m{number}", stream=True))

    async def in_a_task(number):
        with recorder.labels(case=f"m{number}"):
            await call(f"m{number}")

    async def in_tasks():
        async with client:
            await asyncio.gather(*map(in_a_task, range(40)))

    if is_async:
        asyncio.run(in_tasks())
    else:
        with ThreadPoolExecutor(16) as pool:
            list(pool.map(in_a_thread, range(40)))
    records = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert sorted(r["body"].encode() for r in records) == sorted(provider.received)
    assert len(records) == 40
    assert all(r["case"] + "-2026" == r["response_model"] for r in records)


@pytest.mark.parametrize("api", APIS)
def test_no_text_credential_or_query_is_kept(provider, recorder, records, api):
    url = provider.url.replace("//", "//name:hunter2@")
    connect(api, url, recorder, default_query={"token": "t0ken"})[1]()
    assert records[0]["url"].startswith(provider.url + "/")
    assert not [word for word in ("gout", KEY, "hunter2", "t0ken") if word in json.dumps(records)]


@pytest.mark.parametrize("api", APIS)
def test_a_failing_sink_is_a_warning_and_no_retry(provider, caplog, api):
    def sink(record):
        raise ValueError(record["body"])

    answer = connect(api, provider.url, samebytes.Recorder(sink, keep_body=True))[1]()
    assert answer.model == "m-2026"
    assert len(provider.received) == 1
    assert "a call was not recorded: ValueError" in caplog.text
    assert SECRET not in caplog.text


def test_what_is_no_call_is_passed_over_in_silence(provider, recorder, records, caplog):
    assert connect("chat", provider.url, recorder)[0].models.list().data == []
    assert (records, caplog.text) == ([], "")
