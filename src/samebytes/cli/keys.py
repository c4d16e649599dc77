import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from samebytes.cli.allowance_options import ignore_option
from samebytes.cli.connection_options import Connection, TargetCommand, connection_options
from samebytes.cli.output import complain, json_option, print_json, progress
from samebytes.cli.report_options import guarding_reports, report_option, write_reports
from samebytes.keys.asking import Asker
from samebytes.keys.choosing import chosen, usual_request
from samebytes.keys.document import document_of, exit_status
from samebytes.keys.judging import Result, Run, judge
from samebytes.keys.report import as_text, page_of
from samebytes.logs.reader import files_of
from samebytes.reports.known_failures import read_known_failures
from samebytes.suite.load import read_manifest
from samebytes.suite.pairs import APIS, Pair, load_pairs
from samebytes.suite.resources import VECTORS
from samebytes.system.problem import Problem
from samebytes.targets.secrets import name_of
from samebytes.targets.target import Target, Unsteady
from samebytes.values.pointers import checked_pointer


@click.command(cls=TargetCommand)
@click.option("--api", type=click.Choice(APIS), default="chat", show_default=True)
@click.option(
    "--from",
    "logs",
    multiple=True,
    metavar="LOG",
    help="Add pairs made from this log's requests. Repeats.",
)
@click.option("--show-text", is_flag=True, help="Show the text of pairs from a log.")
@click.option(
    "--distinct",
    multiple=True,
    metavar="POINTER",
    callback=lambda _context, _option, texts: [checked_pointer(t, "--distinct") for t in texts],
    help="This member must be in the key, as /user must where tenants share a cache. Repeats.",
)
@ignore_option
@click.option("--strict", is_flag=True, help="Splits fail too.")
@click.option("--known-failures", metavar="FILE", help="Failures to accept: a pair's id a line.")
@report_option
@json_option
@connection_options
def keys(
    connection: Connection,
    api: str,
    logs: tuple[str, ...],
    show_text: bool,
    distinct: list[str],
    ignore: tuple[str, ...],
    strict: bool,
    known_failures: str | None,
    report_paths: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Test your own cache key for wrong hits and misses.

    COMMAND reads a request a line, as JSON, and prints its key a line; an empty line refuses. It
    is asked about pairs of requests. A collision is two requests with one key, so that one gets
    the other's answer. A split is one request with two keys, so that it misses.

    \b
    Examples:
      samebytes keys -- python key.py
      samebytes keys --api anthropic --from calls.jsonl -- node key.mjs
      samebytes keys --url http://localhost:8080/key --answer-header x-cache-key
    """
    log_files = [file for log in logs for file in files_of(log)]
    with guarding_reports(report_paths, [known_failures, *log_files, *connection.files]):
        entries = read_known_failures(known_failures) if known_failures else []
        built_in = load_pairs(api)
        pairs = chosen(built_in, distinct, ignore)
        about: dict[str, Any] = {"api": api, "suite": read_manifest(VECTORS)["version"]}
        if logs:
            more, about["log"] = _pairs_from_logs(logs, api, built_in, distinct, ignore)
            pairs += more
        about["target"], run = _run(connection, pairs, built_in)
        document = document_of(
            run, built_in, entries, strict=strict, show_text=show_text, about=about
        )
    try:
        write_reports(report_paths, document, lambda: page_of(document))
    finally:
        if as_json:
            print_json(document)
        else:
            print(as_text(document), end="")
    if why := document["summary"]["unproven"]:
        complain(f"this run proves too little: {why}")
    sys.exit(exit_status(document))


def _pairs_from_logs(
    logs: Sequence[str], api: str, built_in: list[Pair], distinct: list[str], ignore: Sequence[str]
) -> tuple[list[Pair], dict[str, int]]:
    from samebytes.cli.rows import reading  # slow to import, as are the others
    from samebytes.keys.from_log import calls_to, pairs_from
    from samebytes.logs.sample import sample_bodies

    with reading(logs) as reader:
        sample = sample_bodies(calls_to(api, reader.calls(logs)))
    if reader.complaints:
        raise Problem("a part of the log could not be read")
    pairs, is_sample = pairs_from(sample.bodies, built_in, distinct, ignore)
    if not pairs:
        raise Problem("the log's requests have no text or member that --from could change")
    is_sample = is_sample or len(sample.bodies) < sample.distinct
    return pairs, {"requests": sample.distinct, "pairs": len(pairs), "sampled": is_sample}


def _run(connection: Connection, pairs: list[Pair], built_in: list[Pair]) -> tuple[str, Run]:
    if connection.url:
        pairs = [pair for pair in pairs if pair.change != "new-process"]

    def opener(url: str | None, known: bytes) -> AbstractContextManager[Target]:
        return replace(connection, url=url).open_raw("key", known=known)

    try:
        with (
            progress("keys", 1) as advance,
            Asker(connection.url, opener, usual_request(built_in), advance) as asker,
        ):
            run = judge(pairs, built_in, asker.ask)
            return asker.name, run
    except Unsteady:
        again = next(pair for pair in pairs if pair.change == "again")
        return name_of(connection.command), Run([Result(again, "split")])
