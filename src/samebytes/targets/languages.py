"""Which language a program is written in, so that it is shown no other language's fix."""

import re
from collections.abc import Sequence
from pathlib import PurePath

# By the names that the catalogue's fixes use: its programs, and its files' suffixes.
_SIGNS = {
    "C#": r"dotnet|\.cs|\.csproj",
    "Go": r"go|\.go",
    "Java": r"java|mvnw?|gradlew?|\.jar|\.java",
    "JavaScript": r"node|nodejs|npx|p?npm|yarn|bun|deno|tsx|jest|vitest|\.[cm]?[jt]s",
    "Perl": r"perl|\.pl",
    "PHP": r"php[\d.]*|phpunit|composer|\.php",
    "Python": r"python[\d.]*|pypy[\d.]*|pytest|uv|poetry|tox|nox|\.py",
    "Ruby": r"ruby|bundle|rake|rspec|\.rb",
    "Rust": r"cargo|\.rs",
    "SQL": r"psql|\.sql",
    "Swift": r"swift|\.swift",
    "jq": r"jq|\.jq",
}
LANGUAGES = tuple(_SIGNS)


def language_of(command: Sequence[str]) -> str | None:
    """None unless the command shows just one."""
    clues = [PurePath(word).name.removesuffix(".exe") for word in command[:1]]
    clues += [PurePath(word).suffix for word in command[:3]]
    shown = [name for name, sign in _SIGNS.items() if any(re.fullmatch(sign, c) for c in clues)]
    return shown[0] if len(shown) == 1 else None
