"""Where two logs' calls wait to be paired and compared, so that memory stays flat.

A log may be a pipe, and a call's pair may be anywhere in the other log, so neither can be read
twice. The shelf is a temporary SQLite database, which stays in memory until it outgrows its cache
and is deleted when it is closed. What came from a log is enciphered there, under a key that
only this process has, so no prompt text reaches a disk.
"""

import json
import marshal
import os
import sqlite3
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from hashlib import blake2b, sha256, shake_128
from itertools import groupby
from operator import itemgetter

from samebytes.drift.request import Opened, Summary
from samebytes.drift.retries import Attempt, attempt_of, repeated
from samebytes.logs.call import Call
from samebytes.system.problem import Problem

_RECENT_ATTEMPTS = 100
_PIECE_BYTES = 2**20
_NO_CASE = b""
_SCHEMA = """
PRAGMA page_size = 16384; PRAGMA cache_size = -16384; PRAGMA journal_mode = OFF;
CREATE TABLE bulk (key BLOB UNIQUE, data BLOB);
CREATE TABLE calls (
    id INTEGER PRIMARY KEY, side, run, label, position, bad_lines, sent,
    attempt, failed, redirected, data
);
CREATE TABLE pairs (id INTEGER PRIMARY KEY, partner);
CREATE TABLE keys (id INTEGER PRIMARY KEY, side, key);
"""
_UNPAIRED = "id NOT IN (SELECT id FROM pairs)"
# Of the calls with one key, each log's first pair, then its second, and so on.
_PAIR_IN_TURN = """
WITH turns AS (
    SELECT id, key, row_number() OVER (PARTITION BY key, side ORDER BY id) AS turn FROM keys
)
SELECT min(id), max(id) FROM turns GROUP BY key, turn HAVING count(*) = 2
"""
_PAIR_IF_ALONE = (
    "SELECT min(id), max(id) FROM keys GROUP BY key HAVING count(*) = 2 AND sum(side) = 1"
)

# A case, or else a position; and the call of each log.
Pair = tuple[str | int, Opened | None, Opened | None]


@contextmanager
def new_shelf() -> Iterator["Shelf"]:
    try:
        with closing(sqlite3.connect("")) as database:
            yield Shelf(database)
    except sqlite3.OperationalError as error:
        raise Problem(
            f"cannot keep the calls in a temporary file: {error}; set TMPDIR to a folder with room"
        ) from None


class Shelf:
    """Side 0 is the old log, and is added first."""

    def __init__(self, database: sqlite3.Connection) -> None:
        database.executescript(_SCHEMA)
        self._database = database
        self._run = database.execute
        self._secret = os.urandom(32)
        self._any_redirect = False

    def keep(self, data: bytes) -> bytes:
        key = self._digest(sha256(data).digest())
        if not self._run("SELECT 1 FROM bulk WHERE key = ?", (key,)).fetchone():
            self._run("INSERT INTO bulk VALUES (?, ?)", (key, self._sealed(data)))
        return key

    def add(self, side: int, request: Summary, identity: object, call: Call) -> None:
        """A retry takes the place of the attempt that it repeats."""
        label = _NO_CASE if request.case is None else self._digest(request.case)
        sent, attempt = self._digest((identity, call.run)), attempt_of(call)
        columns = (*attempt, self._sealed(marshal.dumps(tuple(request))))
        if row := self._repeated(side, label, sent, attempt):
            update = "UPDATE calls SET (attempt, failed, redirected, data) = (?, ?, ?, ?)"
            self._run(f"{update} WHERE id = ?", (*columns, row))
        else:
            insert = "INSERT INTO calls VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?, ?, ?, ?)"
            self._run(insert, (side, call.run, label, call.bad_lines_before, sent, *columns))
        self._any_redirect |= attempt.redirected

    def count(self, side: int) -> int:
        [[calls]] = self._run("SELECT count(*) FROM calls WHERE side = ?", (side,))
        return int(calls)

    def drop_earlier_runs(self, side: int) -> tuple[int, int]:
        """`record` appends. Gives how many calls were dropped, and how many runs are left."""
        starts = self._run(
            "SELECT run, min(id) FROM calls WHERE side = ? AND run NOT NULL GROUP BY 1 ORDER BY 2",
            (side,),
        ).fetchall()
        last_by_command = {run.partition("-")[0]: run for run, _ in starts}
        before = self.count(side)
        if starts:
            self._run(
                "DELETE FROM calls WHERE side = ? AND "
                "(id < ? OR run NOT IN (SELECT value FROM json_each(?)))",
                (side, starts[0][1], json.dumps(list(last_by_command.values()))),
            )
        return before - self.count(side), len(last_by_command)

    def number_calls(self) -> None:
        """Cases count only if both logs have some. A bad line keeps its position."""
        sides = self._run("SELECT DISTINCT side FROM calls WHERE label != ?", (_NO_CASE,))
        if len(sides.fetchall()) < 2:
            self._run("UPDATE calls SET label = ?", (_NO_CASE,))
        positions = self._run(
            "SELECT bad_lines + row_number() OVER (PARTITION BY side, label = ? ORDER BY id), id "
            "FROM calls",
            (_NO_CASE,),
        )
        self._database.executemany("UPDATE calls SET position = ? WHERE id = ?", positions)

    def pair_by(self, key_of: Callable[[Opened], object], only_if_alone: bool = False) -> None:
        """Pairs the unpaired calls of a case that have equal keys, other than None."""
        rows = self._run(f"SELECT id, side, label, data FROM calls WHERE {_UNPAIRED}")
        keys = (
            (row, side, label + self._digest(key))
            for row, side, label, data in rows
            if (key := key_of(self._opened(data))) is not None
        )
        self._database.executemany("INSERT INTO keys VALUES (?, ?, ?)", keys)
        self.pair(self._run(_PAIR_IF_ALONE if only_if_alone else _PAIR_IN_TURN))
        self._run("DELETE FROM keys")

    def pair(self, rows: Iterable[tuple[int, int]]) -> None:
        both_ways = (way for old, new in rows for way in ((old, new), (new, old)))
        self._database.executemany("INSERT INTO pairs VALUES (?, ?)", both_ways)

    def unpaired(self) -> Iterator[tuple["array[int]", "array[int]"]]:
        """For each case, the rows of each log."""
        rows = self._run(f"SELECT label, side, id FROM calls WHERE {_UNPAIRED} ORDER BY label, id")
        for _, of_case in groupby(rows, itemgetter(0)):
            sides = array("q"), array("q")
            for _, side, row in of_case:
                sides[side].append(row)
            yield sides

    def at(self, row: int) -> tuple[int, Opened]:
        """The call's position, and the call."""
        [[position, data]] = self._run("SELECT position, data FROM calls WHERE id = ?", (row,))
        return position, self._opened(data)

    def pairs(self) -> Iterator[Pair]:
        """In the old log's order, and then what only the new one has."""
        for side, label, position, data, partner in self._run(
            "SELECT side, label, position, data, partner FROM calls LEFT JOIN pairs USING (id) "
            "WHERE side = 0 OR partner IS NULL ORDER BY id"
        ):
            call = self._opened(data)
            case = position if label == _NO_CASE else str(call.request.case)
            yield (case, None, call) if side else (case, call, partner and self.at(partner)[1])

    def count_pairs(self) -> int:
        [[paired]] = self._run("SELECT count(*) FROM pairs")
        return self.count(0) + self.count(1) - int(paired) // 2

    def _repeated(self, side: int, label: bytes, sent: bytes, attempt: Attempt) -> int | None:
        if attempt.number <= 1 and not self._any_redirect:
            return None
        self._run("CREATE INDEX IF NOT EXISTS requests ON calls (side, label, sent)")
        rows = self._run(
            "SELECT id, attempt, failed, redirected FROM calls WHERE (side, label, sent) = "
            f"(?, ?, ?) ORDER BY id DESC LIMIT {_RECENT_ATTEMPTS}",
            (side, label, sent),
        )
        return repeated(attempt, [(row, Attempt(*rest)) for row, *rest in rows])

    def _opened(self, data: bytes) -> Opened:
        return Opened(Summary(*marshal.loads(self._unsealed(data))), self.fetch)

    def fetch(self, key: bytes) -> bytes:
        [[data]] = self._run("SELECT data FROM bulk WHERE key = ?", (key,))
        return self._unsealed(data)

    def _digest(self, value: object) -> bytes:
        return blake2b(ascii(value).encode(), digest_size=16, key=self._secret).digest()

    def _sealed(self, data: bytes) -> bytes:
        nonce = os.urandom(16)
        return b"".join([nonce, *self._masked(nonce, memoryview(data))])

    def _unsealed(self, data: bytes) -> bytes:
        return b"".join(self._masked(data[:16], memoryview(data)[16:]))

    def _masked(self, nonce: bytes, data: memoryview) -> Iterator[bytes]:
        """SHAKE as a stream cipher, since the standard library has no other."""
        for start in range(0, len(data), _PIECE_BYTES):
            piece = data[start : start + _PIECE_BYTES]
            mask = shake_128(self._secret + nonce + start.to_bytes(8)).digest(len(piece))
            yield (int.from_bytes(piece) ^ int.from_bytes(mask)).to_bytes(len(piece))
