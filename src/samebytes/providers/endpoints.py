"""The variables that tell each provider's SDKs where to send calls, and with which key."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

DUMMY_KEY = "samebytes-dummy-key"


class Endpoint(NamedTuple):
    name: str  # as `--upstream` takes it
    variables: Mapping[str, str]  # each base-URL variable, and what its value ends in
    public_url: str | None = None  # less that ending. None where it depends on the account
    fallback_variable: str | None = None  # one that its SDKs share with other services


ENDPOINTS = (
    Endpoint(
        "openai", {"OPENAI_BASE_URL": "/v1", "OPENAI_API_BASE": "/v1"}, "https://api.openai.com"
    ),
    Endpoint(
        "anthropic",
        {"ANTHROPIC_BASE_URL": "", "ANTHROPIC_API_URL": "", "ANTHROPIC_API_BASE": ""},
        "https://api.anthropic.com",
    ),
    Endpoint(
        "gemini",
        {"GOOGLE_GEMINI_BASE_URL": "", "GEMINI_API_BASE": "/v1beta"},
        "https://generativelanguage.googleapis.com",
    ),
    Endpoint(
        "bedrock",
        {
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": "",
            "AWS_BEDROCK_RUNTIME_ENDPOINT": "",
            "ANTHROPIC_BEDROCK_BASE_URL": "",
        },
        "https://bedrock-runtime.{region}.amazonaws.com",
        fallback_variable="AWS_ENDPOINT_URL",
    ),
    Endpoint("azure", {"AZURE_OPENAI_ENDPOINT": "", "AZURE_API_BASE": ""}),
    Endpoint("vertex", {"GOOGLE_VERTEX_BASE_URL": ""}),
    Endpoint(
        "openai-bedrock",
        {"AWS_BEDROCK_BASE_URL": "/openai/v1"},
        "https://bedrock-mantle.{region}.api.aws",
    ),
    Endpoint(
        "anthropic-aws",
        {"ANTHROPIC_AWS_BASE_URL": ""},
        "https://aws-external-anthropic.{region}.api.aws",
    ),
    Endpoint(
        "anthropic-bedrock-mantle",
        {"ANTHROPIC_BEDROCK_MANTLE_BASE_URL": "/anthropic"},
        "https://bedrock-mantle.{region}.api.aws",
    ),
    Endpoint("anthropic-foundry", {"ANTHROPIC_FOUNDRY_BASE_URL": "/anthropic"}),
    Endpoint("anthropic-google-cloud", {"ANTHROPIC_GOOGLE_CLOUD_BASE_URL": ""}),
    Endpoint("anthropic-vertex", {"ANTHROPIC_VERTEX_BASE_URL": "/v1"}),
    Endpoint("cerebras", {"CEREBRAS_API_BASE": "/v1"}, "https://api.cerebras.ai"),
    Endpoint("deepseek", {"DEEPSEEK_API_BASE": ""}, "https://api.deepseek.com"),
    Endpoint("groq", {"GROQ_BASE_URL": "", "GROQ_API_BASE": "/openai/v1"}, "https://api.groq.com"),
    Endpoint("moonshot", {"MOONSHOTAI_BASE_URL": "/v1"}, "https://api.moonshot.ai"),
    Endpoint("ollama", {"OLLAMA_BASE_URL": "/v1"}),
    Endpoint("openrouter", {"OPENROUTER_API_BASE": "/api/v1"}, "https://openrouter.ai"),
    Endpoint("sambanova", {"SAMBANOVA_BASE_URL": "/v1"}, "https://api.sambanova.ai"),
    Endpoint("together", {"TOGETHER_AI_API_BASE": "/v1"}, "https://api.together.ai"),
    Endpoint("vllm", {"VLLM_BASE_URL": "/v1", "HOSTED_VLLM_API_BASE": "/v1"}),
)

# These get a dummy even where they are unset, since a program may fill them in from a `.env` file.
KEYS = (
    "AI_GATEWAY_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AWS_API_KEY",
    "ANTHROPIC_FOUNDRY_API_KEY",
    "AZURE_API_KEY",
    "AZURE_OPENAI_API_KEY",
    "CEREBRAS_API_KEY",
    "COHERE_API_KEY",
    "CO_API_KEY",
    "DASHSCOPE_API_KEY",
    "DEEPSEEK_API_KEY",
    "FIREWORKS_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "GOOGLE_GENERATIVE_AI_API_KEY",
    "GROQ_API_KEY",
    "MISTRAL_API_KEY",
    "MOONSHOTAI_API_KEY",
    "NEBIUS_API_KEY",
    "OPENAI_API_KEY",
    "OPENROUTER_API_KEY",
    "PERPLEXITY_API_KEY",
    "PYDANTIC_AI_GATEWAY_API_KEY",
    "SAMBANOVA_API_KEY",
    "TOGETHER_API_KEY",
    "VERCEL_AI_GATEWAY_API_KEY",
    "XAI_API_KEY",
)
# These get one only where they are set. SDKs do without them, or take them for a way to sign in.
OPTIONAL_KEYS = (
    "ANTHROPIC_AUTH_TOKEN",
    "AWS_BEARER_TOKEN_BEDROCK",
    "AZURE_OPENAI_AD_TOKEN",
    "GOOGLE_VERTEX_API_KEY",
    "OLLAMA_API_KEY",
    "OPENAI_ADMIN_KEY",
    "VLLM_API_KEY",
)
_AZURE_VARIABLES = ("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN")
_DUMMY_AWS_CONFIG = Path(__file__).with_name("dummy_aws_config.ini")
_AWS_FILES = {
    "AWS_CONFIG_FILE": "~/.aws/config",
    "AWS_SHARED_CREDENTIALS_FILE": "~/.aws/credentials",
}
_AWS_ROLE_VARIABLES = (
    "AWS_CONTAINER_CREDENTIALS_FULL_URI",
    "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
    "AWS_EC2_METADATA_SERVICE_ENDPOINT",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
)
_MACHINE_VENDOR = Path("/sys/class/dmi/id/sys_vendor")


def public_url(endpoint: Endpoint, environment: Mapping[str, str]) -> str | None:
    """None if it depends on the account, or on a region that the environment does not name."""
    region = environment.get("AWS_REGION") or environment.get("AWS_DEFAULT_REGION")
    if endpoint.public_url is None or ("{region}" in endpoint.public_url and not region):
        return None
    return endpoint.public_url.format(region=region)


def public_path(endpoint: Endpoint, path: str) -> str:
    """Vercel's AI SDK takes Anthropic's version for part of the base URL."""
    return f"/v1{path}" if endpoint.name == "anthropic" and path.startswith("/messages") else path


def sdk_settings(environment: Mapping[str, str]) -> dict[str, str | None]:
    """What SDKs need beside their base URLs. None unsets a variable."""
    # openai-agents would upload the prompts to a fixed address.
    settings: dict[str, str | None] = {"OPENAI_AGENTS_DISABLE_TRACING": "1"}
    if "ANTHROPIC_FOUNDRY_RESOURCE" in environment:  # the SDK refuses it beside a base URL
        settings["ANTHROPIC_FOUNDRY_RESOURCE"] = None
    # Python's `openai.chat...`, used without a client, chooses Azure by its variables.
    if not environment.get("OPENAI_API_TYPE"):
        has_azure = any(map(environment.get, _AZURE_VARIABLES))
        is_azure = has_azure and not environment.get("OPENAI_API_KEY")
        settings["OPENAI_API_TYPE"] = "azure" if is_azure else "openai"
    return settings


def offline_settings(environment: Mapping[str, str]) -> dict[str, str]:
    """What lets a program run with no key, and has a provider refuse a call that gets to it."""
    settings = dict.fromkeys((*KEYS, *filter(environment.get, OPTIONAL_KEYS)), DUMMY_KEY)
    # AWS's region and credentials serve other services too. A config file yields to variables,
    # even to those that the program sets itself.
    if not _has_aws_setup(environment):
        settings["AWS_CONFIG_FILE"] = str(_DUMMY_AWS_CONFIG)
    return settings


def _has_aws_setup(environment: Mapping[str, str]) -> bool:
    """Whether AWS's SDKs would find a file, or a role, that our config file would hide."""
    files = (environment.get(name) or usual for name, usual in _AWS_FILES.items())
    is_on_ec2 = False
    with suppress(OSError):
        is_on_ec2 = _MACHINE_VENDOR.read_text().startswith("Amazon EC2")
    return (
        any(Path(file).expanduser().exists() for file in files)
        or any(map(environment.get, _AWS_ROLE_VARIABLES))
        or (is_on_ec2 and environment.get("AWS_EC2_METADATA_DISABLED", "").lower() != "true")
    )
