"""Real programs with a mistake that small, tidy inputs never show, and what catches each."""

import pytest
from support import ROOT, need

from samebytes.reference.operations import OPERATIONS
from samebytes.suite.load import load_suite
from samebytes.suite.probes import probes
from samebytes.suite.select import cases_of
from samebytes.targets.command import adapter_target
from samebytes.targets.target import Timeouts
from samebytes.validator.verdicts import PASS, verdict_of

FOLDER = ROOT / "tests" / "suite" / "mistaken"
MUSTS = {
    (case.vector["id"], case.op): case
    for case in cases_of(load_suite(), OPERATIONS)
    if case.vector["level"] == "must"
}
NODE_MISTAKES = {
    "joins-chunks 65536": "sizes/string-past-64-kib",
    "joins-chunks 1048576": "probes/request-8-mib",
    "clips 10000": "sizes/data-url-of-16-kib",
    "clips 1000000": "probes/request-8-mib",
    "elides-data-urls 0": "llm-requests/attachments",
    "elides-data-urls 100000": "probes/request-256-kib",
    "drops reasoning_effort": "llm-requests/openai-chat-settings",
    "drops service_tier": "llm-requests/openai-chat-settings",
    "drops prompt_cache_key": "llm-requests/openai-chat-settings",
    "drops top_k": "llm-requests/anthropic-settings",
    "drops title": "llm-requests/schema-annotations",
    "drops default": "llm-requests/schema-annotations",
    "drops $schema": "llm-requests/schema-annotations",
    "lower-cases model": "llm-requests/model-in-mixed-case",
}


@pytest.fixture(scope="module")
def cases():
    return MUSTS | {(probe.id, probe.op): probe for probe in probes(["fingerprint"])}


def verdicts(program, script, arguments, asked):
    command = [need(program), str(FOLDER / script), *arguments.split()]
    with adapter_target(command, Timeouts(120, 120)) as target:
        return [verdict_of(target.ask("1", case.op, case.input), case.expected) for case in asked]


def test_without_a_mistake_the_node_adapter_passes_every_must_and_probe(cases):
    asked = [case for case in cases.values() if case.op == "fingerprint"]
    assert set(verdicts("node", "adapter.js", "", asked)) == {PASS}


@pytest.mark.parametrize(("mistake", "name"), NODE_MISTAKES.items())
def test_a_mistake_in_node_is_caught(cases, mistake, name):
    asked = [cases["llm-requests/openai-chat", "fingerprint"], cases[name, "fingerprint"]]
    assert verdicts("node", "adapter.js", mistake, asked) == [PASS, "wrong-output"]


def test_the_habits_of_php_are_caught():
    asked = [
        MUSTS["key-order/nul-starts-a-name", "canonicalize"],
        MUSTS["chain/categories-equal-as-numbers", "chain"],
    ]
    assert verdicts("php", "adapter.php", "careful", asked) == [PASS, PASS]
    assert verdicts("php", "adapter.php", "hasty", asked) == ["refused-valid", "wrong-output"]
