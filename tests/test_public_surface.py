"""What programs may rely on. What a release had is a subset of what there is today."""

import inspect
import json
import re

import click
import pytest
from support import ROOT, run

import samebytes
from samebytes.cli import samebytes as program
from samebytes.faults.entries.catalogue import FAULTS
from samebytes.suite.clauses import clauses

RELEASES = [json.loads(path.read_bytes()) for path in ROOT.glob("tests/released/*/surface.json")]
CONTEXT = click.Context(program)
COMMANDS = {name: program.get_command(CONTEXT, name) for name in program.list_commands(CONTEXT)}


def parameters(function):
    return [
        str(parameter.replace(annotation=parameter.empty)) + f" ({parameter.kind.description})"
        for parameter in inspect.signature(function).parameters.values()
    ]


def flags(command):
    for parameter in command.params:
        name = parameter.opts[0] if isinstance(parameter, click.Option) else parameter.name.upper()
        choices = getattr(parameter.type, "choices", [])
        yield from [f"{name} {choice}" for choice in choices] or [name]


def surface():
    functions = {name: getattr(samebytes, name) for name in samebytes.__all__}
    methods = {f"Recorder.{n}": f for n, f in vars(samebytes.Recorder).items() if n[0] != "_"}
    return {
        "python": {name: parameters(function) for name, function in (functions | methods).items()},
        "commands": {name: list(flags(command)) for name, command in COMMANDS.items()},
        "ids": {"clauses": list(clauses()), "faults": list(FAULTS)},
    }


@pytest.mark.parametrize("part", ["python", "commands", "ids"])
def test_nothing_released_is_gone(part):
    today = surface()[part]
    released = {(name, item) for r in RELEASES for name, items in r[part].items() for item in items}
    assert released - {(name, item) for name, items in today.items() for item in items} == set()


def test_nothing_is_public_by_accident():
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/**/*.md"))
    today = surface()
    names = [name.rpartition(".")[2] for name in (*today["python"], *today["commands"])]
    options = [f.split()[0] for flags in today["commands"].values() for f in flags if f[0] == "-"]
    assert [name for name in (*names, *options) if not re.search(rf"{name}\b", manual)] == []


def test_parameters_keep_their_order():
    today = surface()["python"]
    for release in RELEASES:
        for name, released in release["python"].items():
            assert today[name][: len(released)] == released


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example(name):
    assert f"samebytes {name}" in run(name, "--help").stdout.partition("Example")[2]
