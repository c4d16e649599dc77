"""Where calls would go, worked out without sending any."""

import os

import httpx2
import pytest

from samebytes.recording.gateway.routes import find_destination, routes_for, variables_for
from samebytes.recording.gateway.upstream import proxy_for
from samebytes.system.problem import Problem


def variables(environment, forward=False):
    return variables_for(routes_for(environment, "token"), 1234, environment, forward)


def found(environment, variable, appended, upstreams=()):
    path = httpx2.URL(variables(environment)[variable]).path.rstrip("/") + appended
    return find_destination(routes_for(environment, "token", upstreams), path, b"")


def destination(*arguments):
    return str(found(*arguments)[1])


@pytest.mark.parametrize(
    ("variable", "appended", "expected"),
    [
        ("OPENAI_BASE_URL", "/responses", "https://api.openai.com/v1/responses"),
        ("ANTHROPIC_BASE_URL", "/v1/messages", "https://api.anthropic.com/v1/messages"),
        ("ANTHROPIC_BASE_URL", "/messages", "https://api.anthropic.com/v1/messages"),
        (
            "GOOGLE_GEMINI_BASE_URL",
            "/v1/models/m:generateContent",
            "https://generativelanguage.googleapis.com/v1/models/m:generateContent",
        ),
        (
            "GEMINI_API_BASE",
            "/models/m:generateContent",
            "https://generativelanguage.googleapis.com/v1beta/models/m:generateContent",
        ),
        (
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
            "/model/m/converse",
            "https://bedrock-runtime.eu-west-1.amazonaws.com/model/m/converse",
        ),
    ],
)
def test_with_no_variable_set_a_call_is_for_the_provider(variable, appended, expected):
    assert destination({"AWS_REGION": "eu-west-1", variable: ""}, variable, appended) == expected


@pytest.mark.parametrize(
    ("given", "value", "read", "expected"),
    [
        ("OPENAI_BASE_URL", "http://own.test/ai/", "OPENAI_BASE_URL", "http://own.test/ai/x"),
        ("AWS_ENDPOINT_URL", "http://own.test", "ANTHROPIC_BEDROCK_BASE_URL", "http://own.test/x"),
        ("OPENAI_BASE_URL", "http://own.test", "OPENAI_BASE_URL", "http://own.test/x"),
        ("OPENAI_BASE_URL", "http://own.test/v1", "OPENAI_API_BASE", "http://own.test/v1/x"),
        (
            "GOOGLE_GEMINI_BASE_URL",
            "http://own.test",
            "GEMINI_API_BASE",
            "http://own.test/v1beta/x",
        ),
        (
            "GEMINI_API_BASE",
            "http://own.test/v1beta",
            "GOOGLE_GEMINI_BASE_URL",
            "http://own.test/x",
        ),
    ],
)
def test_a_call_for_a_private_host_never_goes_to_the_provider(given, value, read, expected):
    route, url = found({given: value}, read, "/x")
    assert (url, route.why_not_forwarded) == (expected, None)


@pytest.mark.parametrize(
    ("environment", "upstream", "expected"),
    [
        ({}, "openai", "https://api.openai.com/v1/x"),
        ({}, "openai=http://named.test/v1", "http://named.test/v1/x"),
        ({"OPENAI_BASE_URL": "http://own.test"}, "openai", "http://own.test/x"),
        ({"OPENAI_BASE_URL": "http://own.test"}, "openai=http://named.test", "http://named.test/x"),
    ],
)
def test_upstream_names_a_destination_for_its_provider_alone(environment, upstream, expected):
    route, url = found(environment, "OPENAI_BASE_URL", "/x", [upstream])
    assert (url, route.why_not_forwarded) == (expected, None)
    other, _ = found(environment, "GROQ_BASE_URL", "/x", [upstream])
    assert "--upstream groq" in other.why_not_forwarded


@pytest.mark.parametrize("upstream", ["http://hunter2", "openai=hunter2", "azure", "bedrock"])
def test_an_upstream_that_names_no_address_is_refused(upstream):
    with pytest.raises(Problem, match="--upstream") as raised:
        routes_for({}, "token", [upstream])
    assert "hunter2" not in str(raised.value)


def test_a_container_s_aws_role_is_not_hidden():
    assert "AWS_CONFIG_FILE" not in variables({"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI": "/role"})


def test_a_region_is_not_guessed():
    url = destination({}, "AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "/x")
    assert url == "https://bedrock.invalid/x"


@pytest.mark.parametrize("value", ["hunter2:8080", "ftp://hunter2", "http://h:99999/hunter2"])
def test_a_malformed_variable_is_named_and_not_quoted(value):
    with pytest.raises(Problem, match=r"^OPENAI_BASE_URL is not a whole") as raised:
        routes_for({"OPENAI_BASE_URL": value}, "token")
    assert "hunter2" not in str(raised.value)


def test_dummy_keys_replace_real_ones_and_are_never_forwarded():
    real = dict.fromkeys(("OPENAI_API_KEY", "GOOGLE_API_KEY", "ANTHROPIC_AUTH_TOKEN"), "real")
    assert {variables(real)[name] for name in (*real, "GROQ_API_KEY")} == {"samebytes-dummy-key"}
    assert variables(real)["OPENAI_AGENTS_DISABLE_TRACING"] == "1"
    assert "samebytes-dummy-key" not in variables(real, forward=True).values()


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, None),
        ({"http_proxy": "p"}, "127.0.0.1"),
        ({"NO_PROXY": "a.test"}, "a.test,127.0.0.1"),
        ({"no_proxy": "*"}, "*"),
    ],
)
def test_the_program_s_own_exceptions_to_a_proxy_are_kept(given, expected):
    assert [variables(given).get(name) for name in ("no_proxy", "NO_PROXY")] == [expected] * 2


@pytest.mark.parametrize(
    ("host", "is_proxied"),
    [
        ("far.test", True),
        ("near.test", False),
        ("localhost:1", False),
        ("[::1]:1", False),
        ("0.0.0.0", False),
    ],
)
def test_forwarding_takes_the_environment_s_proxy_except_on_loopback(monkeypatch, host, is_proxied):
    monkeypatch.setattr(os, "environ", {"https_proxy": "proxy.test:1", "no_proxy": "near.test"})
    expected = "http://proxy.test:1" if is_proxied else None
    assert proxy_for(httpx2.URL(f"https://{host}/v1")) == expected
