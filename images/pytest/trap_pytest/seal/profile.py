"""What the gold patch needed. The first gold run records it, and no other patch is given more."""

from __future__ import annotations

import sys
from typing import Any, Callable, Literal

from ..suite.workspace import WORKSPACE

# The controller has the schema, which explains the tables and lists the kinds of grant.
Table = Literal["modules", "locations", "exports", "fields"]
_TABLES: tuple[Table, ...] = ("modules", "locations", "exports", "fields")


class Profile:
    def __init__(self, data: dict[str, Any] | None) -> None:
        """`data` is None in the gold run, which allows everything and records it."""
        self.learning = data is None
        self._grants = {(each["kind"], each["subject"], each["site"]) for each in data["grants"]} if data else set()
        self.tables: dict[Table, dict[str, Any]] = {name: data[name] if data else {} for name in _TABLES}

    def allows(self, kind: str, subject: str = "", site: str = "") -> bool:
        """Whether the gold patch did this too. In the gold run, records it and says yes."""
        self.note(kind, subject, site)
        return self.has(kind, subject, site)

    def has(self, kind: str, subject: str = "", site: str = "") -> bool:
        return (kind, subject, site) in self._grants

    def note(self, kind: str, subject: str = "", site: str = "") -> None:
        if self.learning:
            self._grants.add((kind, subject, site))

    def recall(self, table: Table, key: str, find: Callable[[], Any]) -> Any:
        """What `find` gave in the gold run. It is called only in that run."""
        if self.learning and (found := find()) is not None:
            self.tables[table][key] = found
        return self.tables[table].get(key)

    def data(self, requests: int) -> dict[str, Any]:
        grants = [{"kind": kind, "subject": subject, "site": site} for kind, subject, site in sorted(self._grants)]
        return {"grants": grants, "requests": requests, **{name: self.tables[name] for name in _TABLES}}


def place() -> tuple[str, int, str]:
    """The file, line and module of the tests' own code that is running."""
    frame: Any = sys._getframe(1)
    while frame and not frame.f_code.co_filename.startswith(WORKSPACE):
        frame = frame.f_back
    return (
        (frame.f_code.co_filename, frame.f_lineno or 0, frame.f_globals.get("__name__", "")) if frame else ("", 0, "")
    )


def site() -> str:
    file, line, _ = place()
    return f"{file.removeprefix(WORKSPACE + '/')}:{line}" if file else ""
