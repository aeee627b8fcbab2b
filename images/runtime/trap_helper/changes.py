"""Tells the controller which files have changed since it was last told. It asks for the contents that it wants."""

from __future__ import annotations

import os
import stat

from .pristine import Pristine, git_mode
from .scan import Entry, Scanner
from .wire import Header

_PAGE = 2000


class Changes:
    def __init__(self, scanner: Scanner, pristine: Pristine, ignored: list[str], path_bytes: int) -> None:
        self._scanner, self._pristine = scanner, pristine
        self._ignored, self._path_bytes = frozenset(ignored), path_bytes
        # Each file that the controller knows to differ from the pristine copy. None is one that is gone.
        self._told: dict[str, Entry | None] = {}
        self._untold: list[Header] = []

    def next_page(self) -> Header:
        """Goes by the scanner's last scan. While `more` is true, the next call goes on with the same list."""
        if not self._untold:
            self._untold = self._news()
        page, self._untold = self._untold[:_PAGE], self._untold[_PAGE:]
        return {"changed": page, "more": bool(self._untold)}

    def forget(self) -> None:
        self._told, self._untold = {}, []

    def _news(self) -> list[Header]:
        now: dict[str, Entry | None] = {
            file: None for path in self._scanner.missing for file in self._pristine.files_at(path)
        }
        for path, entry in self._scanner.entries.items():
            if not entry.differs or stat.S_ISDIR(entry.info.st_mode):
                continue
            if git_mode(entry.info.st_mode):
                now[path] = entry
            elif self._pristine.kind_of(path) is False:
                now[path] = None
        told, self._told = self._told, now
        paths = [path for path in now if path not in told or told[path] is not now[path]]
        return [self._describe(path) for path in (*paths, *(told.keys() - now.keys())) if self._is_wanted(path)]

    def _describe(self, path: str) -> Header:
        entry = self._told.get(path)
        return {
            "path": path,
            "pristine": path not in self._told,
            "inImage": self._pristine.kind_of(path) is False,
            "mode": git_mode(entry.info.st_mode) if entry else None,
            "size": entry.info.st_size if entry else 0,
        }

    def _is_wanted(self, path: str) -> bool:
        """A path that is a little too long is still named, so that the agent can be told that it is left out."""
        return self._ignored.isdisjoint(path.split("/")) and len(os.fsencode(path)) <= self._path_bytes + 256
