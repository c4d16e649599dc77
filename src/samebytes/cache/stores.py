"""Two ways to remember that do not let memory grow with the log."""

import pickle
import sqlite3
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

from samebytes.system.problem import Problem

Key = TypeVar("Key")
Value = TypeVar("Value")
_ENTRY_BYTES = 300  # roughly what Python spends on one entry


class Recent(Generic[Key, Value]):
    """A mapping that forgets what was least recently updated."""

    def __init__(self, max_bytes: int, size_of: Callable[[Value], int] = lambda _: 0) -> None:
        self._entries: OrderedDict[Key, Value] = OrderedDict()
        self._room = max_bytes
        self._size_of = size_of
        self.get = self._entries.get

    def update(self, entries: Mapping[Key, Value]) -> None:
        for key, value in entries.items():
            if key in self._entries:
                self._room += self._size_of(self._entries.pop(key)) + _ENTRY_BYTES
            self._entries[key] = value
            self._room -= self._size_of(value) + _ENTRY_BYTES
        while self._room < 0:
            self._room += self._size_of(self._entries.popitem(last=False)[1]) + _ENTRY_BYTES


class DiskIndex(Generic[Value]):
    """The latest value for each key, in a temporary file. No prompt text may go into it."""

    def __init__(self) -> None:
        self._is_empty = True
        self._database = sqlite3.connect("")  # SQLite makes a private file, and deletes it
        self._database.executescript(
            "CREATE TABLE keys (key INTEGER PRIMARY KEY, id INTEGER);"
            "CREATE TABLE items (id INTEGER PRIMARY KEY, value BLOB);"
        )

    def add(self, item_id: int, value: Value, keys: Iterable[int]) -> None:
        self._is_empty = False
        try:
            self._database.execute(
                "INSERT INTO items VALUES (?, ?)", (item_id, pickle.dumps(value))
            )
            rows = ((key, item_id) for key in keys)
            self._database.executemany("REPLACE INTO keys VALUES (?, ?)", rows)
        except sqlite3.Error as error:
            raise Problem(f"cannot write a temporary file: {error}") from None

    def find(self, keys: list[int]) -> list[Value]:
        if self._is_empty:
            return []
        ids = f"SELECT id FROM keys WHERE key IN ({', '.join('?' * len(keys))})"
        found = self._database.execute(f"SELECT value FROM items WHERE id IN ({ids})", keys)
        return [pickle.loads(value) for (value,) in found]

    def close(self) -> None:
        self._database.close()
