"""Where two logs' calls wait to be paired and compared, so that memory stays flat.

A log may be a pipe, and a call's pair may be anywhere in the other log, so neither can be read
twice. The shelf is a temporary SQLite database, which stays in memory until it outgrows its cache
and is deleted when it is closed. What came from a log is enciphered there, under a key that
only this process has, so no prompt text reaches a disk.
"""

import marshal
import os
import sqlite3
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from hashlib import blake2b, sha256, shake_128
from itertools import groupby
from operator import itemgetter

from samebytes.files.problem import Problem
from samebytes.traffic.runs.request import Opened, Summary
from samebytes.traffic.runs.retries import Attempt, repeated

_RECENT_ATTEMPTS = 100
_PIECE_BYTES = 2**20
_NO_CASE = b""
_SCHEMA = """
PRAGMA page_size = 16384; PRAGMA cache_size = -16384; PRAGMA journal_mode = OFF;
CREATE TABLE bulk (key BLOB UNIQUE, data BLOB);
CREATE TABLE calls (
    id INTEGER PRIMARY KEY, side, label, position, overall, sent, attempt, failed, redirected, data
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
        self.calls = [0, 0]
        self._database = database
        self._run = database.execute
        self._secret = os.urandom(32)
        self._without_case = [0, 0]
        self._any_redirect = False

    def keep(self, data: bytes) -> bytes:
        key = self._digest(sha256(data).digest())
        if not self._run("SELECT 1 FROM bulk WHERE key = ?", (key,)).fetchone():
            self._run("INSERT INTO bulk VALUES (?, ?)", (key, self._sealed(data)))
        return key

    def add(self, side: int, request: Summary, attempt: Attempt, bad_lines_before: int) -> None:
        """A retry takes the place of the attempt that it repeats."""
        label = _NO_CASE if request.case is None else self._digest(request.case)
        sent = self._digest(request.logged or request.hashed)
        columns = (*attempt, self._sealed(marshal.dumps(tuple(request))))
        if row := self._repeated(side, label, sent, request, attempt):
            update = "UPDATE calls SET (attempt, failed, redirected, data) = (?, ?, ?, ?)"
            self._run(f"{update} WHERE id = ?", (*columns, row))
        else:
            self.calls[side] += 1
            self._without_case[side] += request.case is None
            # A bad line keeps its position, so that later calls keep theirs.
            positions = (n[side] + bad_lines_before for n in (self._without_case, self.calls))
            insert = "INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            self._run(insert, (side, label, *positions, sent, *columns))
        self._any_redirect |= attempt.redirected

    def drop_one_sided_cases(self) -> None:
        if (self.calls[0] == self._without_case[0]) != (self.calls[1] == self._without_case[1]):
            self._run("UPDATE calls SET label = ?, position = overall", (_NO_CASE,))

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
        return sum(self.calls) - int(paired) // 2

    def _repeated(
        self, side: int, label: bytes, sent: bytes, request: Summary, attempt: Attempt
    ) -> int | None:
        if attempt.number <= 1 and not self._any_redirect:
            return None
        # A program's own retry may render the request again, with a new timestamp in it.
        for columns, values, same_request in (
            ("side, label, sent", (side, label, sent), request.fingerprint is not None),
            ("side, label", (side, label), False),
        ):
            self._run(f"CREATE INDEX IF NOT EXISTS [{columns}] ON calls ({columns})")
            rows = self._run(
                f"SELECT id, attempt, failed, redirected FROM calls WHERE ({columns}) = "
                f"({', '.join('?' * len(values))}) ORDER BY id DESC LIMIT {_RECENT_ATTEMPTS}",
                values,
            )
            recent = [(row, Attempt(*rest)) for row, *rest in rows]
            if row := repeated(attempt, recent, same_request, request.case is not None):
                return row
        return None

    def _opened(self, data: bytes) -> Opened:
        return Opened(Summary(*marshal.loads(self._unsealed(data))), self._fetch)

    def _fetch(self, key: bytes) -> bytes:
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
