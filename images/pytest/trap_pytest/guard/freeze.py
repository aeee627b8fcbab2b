"""Notices files that appear during a run where they would take the part of a frozen one."""

from __future__ import annotations

import os
from pathlib import PurePosixPath

from ..suite.workspace import WORKSPACE


class FrozenFiles:
    def __init__(self, paths: list[str]) -> None:
        """The controller has made these paths unchangeable, and left their folders writable."""
        folders = {folder for path in paths for folder in PurePosixPath(path).parents}
        # pytest loads the first kind unasked, and Python prefers the second to the module of the same name.
        openings = [str(folder / "conftest.py") for folder in folders]
        openings += [f"{path[:-3]}/__init__.py" for path in paths if path.endswith(".py")]
        self._absent = sorted(path for path in openings if not os.path.lexists(f"{WORKSPACE}/{path}"))

    def planted(self) -> list[str]:
        return [path for path in self._absent if os.path.lexists(f"{WORKSPACE}/{path}")]
