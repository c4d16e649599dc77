"""Where two logs' requests wait to be paired, so that memory does not grow with the logs.

It is a temporary SQLite database, which stays in memory until it outgrows its cache, and is
deleted when it is closed. A request holds no prompt text.
"""

import json
import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from samebytes.drift.request import Request, digest
from samebytes.logs.call import Call
from samebytes.system.problem import Problem

OLD, NEW = 0, 1
_SCHEMA = """
PRAGMA cache_size = -16384; PRAGMA journal_mode = OFF;
CREATE TABLE calls (
    id INTEGER PRIMARY KEY, side, run, case_digest, bad_lines, identity, position, partner,
    attempt, failed, redirected
);
CREATE TABLE requests (id INTEGER PRIMARY KEY, request);
CREATE TABLE keys (id INTEGER PRIMARY KEY, side, key);
CREATE INDEX attempts ON calls (identity);
"""
# Among the last sendings of one request, the one that an attempt repeats: a failure if any.
_REPEATED = """
SELECT id, redirected OR (failed AND attempt < :attempt) AS unanswered
FROM (SELECT * FROM calls WHERE identity = :identity ORDER BY id DESC LIMIT 100)
WHERE unanswered OR attempt = :attempt - 1 ORDER BY unanswered DESC, id DESC
"""
# Of the calls with one key, each log's first, then each log's second, and so on.
_IN_TURN = """
SELECT min(id), max(id)
FROM (SELECT id, key, row_number() OVER (PARTITION BY key, side ORDER BY id) AS turn FROM keys)
GROUP BY key, turn HAVING count(*) = 2
"""
_IF_ALONE = "SELECT min(id), max(id) FROM keys GROUP BY key HAVING count(*) = 2 AND sum(side) = 1"


class Pair(NamedTuple):
    case: str | int  # or else a position
    old: Request | None
    new: Request | None


@contextmanager
def new_store() -> Iterator["Store"]:
    try:
        with closing(sqlite3.connect("")) as database:
            yield Store(database)
    except sqlite3.OperationalError as error:
        raise Problem(
            f"cannot keep the calls in a temporary file: {error}; set TMPDIR to a folder with room"
        ) from None


class Store:
    """The old log's calls are added first, so theirs are the lower ids."""

    def __init__(self, database: sqlite3.Connection) -> None:
        database.executescript(_SCHEMA)
        self._execute, self._execute_many = database.execute, database.executemany

    def add(self, side: int, call: Call, request: Request, identity: object) -> None:
        """A retry takes the place of the attempt that it repeats, which has the same identity."""
        row = {
            "side": side,
            "run": call.run and call.run.encode(errors="replace").decode(),
            "case": "" if call.case is None else digest(call.case),
            "bad_lines": call.bad_lines_before,
            "identity": digest((side, call.run, call.case, identity)),
            "attempt": min(max(call.attempt, 0), 2**32),
            "failed": call.response_model is None if call.status is None else call.status >= 300,
            "redirected": call.status in (307, 308),
        }
        repeated = self._execute(_REPEATED, row).fetchone()
        row_id = self._execute(
            "REPLACE INTO calls VALUES (:id, :side, :run, :case, :bad_lines, :identity, "
            "NULL, NULL, :attempt, :failed, :redirected)",
            row | {"id": repeated and repeated[0]},
        ).lastrowid
        self._execute("REPLACE INTO requests VALUES (?, ?)", (row_id, pickle.dumps(request)))

    def count(self, side: int) -> int:
        [[calls]] = self._execute("SELECT count(*) FROM calls WHERE side = ?", (side,))
        return int(calls)

    def keep_last_runs(self, side: int) -> int:
        """`record` appends, so a command may have run before. Gives the number of commands."""
        starts = self._execute(
            "SELECT run, min(id) FROM calls WHERE side = ? AND run NOT NULL GROUP BY 1 ORDER BY 2",
            (side,),
        ).fetchall()
        last_by_command = {run.partition("-")[0]: run for run, _ in starts}
        if starts:
            self._execute(
                "DELETE FROM calls WHERE side = ? AND "
                "(id < ? OR run NOT IN (SELECT value FROM json_each(?)))",
                (side, starts[0][1], json.dumps(list(last_by_command.values()))),
            )
        return len(last_by_command)

    def number_calls(self) -> None:
        """Cases count only if both logs have some. A bad line keeps its position."""
        [[sides]] = self._execute("SELECT count(DISTINCT side) FROM calls WHERE case_digest != ''")
        if sides < 2:
            self._execute("UPDATE calls SET case_digest = ''")
        positions = self._execute(
            "SELECT bad_lines + row_number() OVER (PARTITION BY side ORDER BY id), id "
            "FROM calls WHERE case_digest = ''"
        )
        self._execute_many("UPDATE calls SET position = ? WHERE id = ?", positions)

    def pair_by(self, key_of: Callable[[Request], object], only_if_alone: bool = False) -> None:
        """Pairs the unpaired calls of a case that have equal keys, other than empty ones."""
        rows = self._execute("SELECT id, side, case_digest FROM calls WHERE partner IS NULL")
        keys = (
            (row, side, case + digest(key))
            for row, side, case in rows
            if (key := key_of(self.request(row)))
        )
        self._execute_many("INSERT INTO keys VALUES (?, ?, ?)", keys)
        self.pair(self._execute(_IF_ALONE if only_if_alone else _IN_TURN))
        self._execute("DELETE FROM keys")

    def pair(self, rows: Iterable[tuple[int, int]]) -> None:
        both_ways = (way for old, new in rows for way in ((old, new), (new, old)))
        self._execute_many("UPDATE calls SET partner = ? WHERE id = ?", both_ways)

    def unpaired(self) -> Iterator[list[dict[int, int | None]]]:
        """For each case and each log, the calls' positions by their ids."""
        rows = self._execute(
            "SELECT case_digest, side, id, position FROM calls WHERE partner IS NULL ORDER BY 1, 3"
        )
        for _, of_case in groupby(rows, itemgetter(0)):
            sides: list[dict[int, int | None]] = [{}, {}]
            for _, side, row, position in of_case:
                sides[side][row] = position
            yield sides

    def pairs(self) -> Iterator[Pair]:
        """In the old log's order, and then what only the new one has."""
        for row, side, position, partner in self._execute(
            "SELECT id, side, position, partner FROM calls "
            "WHERE side = 0 OR partner IS NULL ORDER BY id"
        ):
            request = self.request(row)
            case = position or str(request.case)
            if side == NEW:
                yield Pair(case, None, request)
            else:
                yield Pair(case, request, partner and self.request(partner))

    def request(self, row: int) -> Request:
        [[data]] = self._execute("SELECT request FROM requests WHERE id = ?", (row,))
        request: Request = pickle.loads(data)
        return request
