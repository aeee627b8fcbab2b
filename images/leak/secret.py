"""What a leak scan looks for, and what it finds."""

from __future__ import annotations

from typing import NamedTuple


class Secret(NamedTuple):
    path: str
    # "fix" for a file as the gold patch leaves it, "test" for a hidden test module, "data" for another hidden file.
    kind: str
    content: bytes
    # Files that the agent is meant to have. What the secret shares with them is no secret.
    known: list[bytes]
    # For JavaScript and TypeScript: `content` and then each of `known`, without their types and imports.
    compiled: list[bytes]


class Hit(NamedTuple):
    path: str
    kind: str
    where: str
    # "copy", "lines", "bytecode" or "built".
    form: str
    # False where an honest project could look the same.
    certain: bool
