"""The limit on a workspace that lies on the engine's disk, where no mount can bound it: it is measured instead."""

from __future__ import annotations

import os
import time
from collections import Counter

from .pristine import Pristine
from .processes import unlinked_bytes
from .scan import DEEPEST, Scanner
from .supervisor import Supervisor
from .workspace import restore

# Even an empty file takes an inode and a place in its folder.
_LEAST_FILE_BYTES = 4096
# What must stay free on the engine's disk.
_RESERVE_BYTES = 128 << 20
# A measurement waits this many times as long as the last one took.
_PAUSE_FACTOR = 5


class EngineDiskFull(Exception):
    pass


class DiskLimit:
    def __init__(self, root: int, pristine: Pristine, scanner: Scanner, supervisor: Supervisor, limits: dict[str, int]):
        self._root, self._pristine, self._scanner, self._supervisor = root, pristine, scanner, supervisor
        self._most_bytes, self._most_files = limits["diskBytes"], limits["treeFiles"]
        self._next_check = 0.0
        # None until the limit is passed. Then, the paths that were removed or restored to get back within it.
        self._cleared: list[str] | None = None

    def check_if_due(self) -> None:
        began = time.monotonic()
        if began >= self._next_check or self._is_engine_short():
            self._scanner.scan()
            self.check()
            self._next_check = began + (time.monotonic() - began) * _PAUSE_FACTOR

    def check(self) -> None:
        """Goes by the scanner's last scan. Past the limit, it ends all processes and undoes the largest changes."""
        unlinked = 0
        if self._supervisor.anything_runs:
            unlinked = unlinked_bytes(self._supervisor.own_processes, os.fstat(self._root).st_dev)
        # The engine's free space also shows the files that processes hold in ways that can't be measured.
        if sum(self._shares().values()) + unlinked / self._most_bytes <= 1 and not self._is_engine_short():
            return
        self._supervisor.end_all("disk")
        self._scanner.scan()
        shares = self._shares()
        total, self._cleared = sum(shares.values()), self._cleared or []
        for path, share in shares.most_common():
            if total <= 1:
                break
            restore(self._root, self._pristine, [path])
            self._cleared.append(path)
            total -= share
        self._scanner.scan()
        self._wait_for_free_space()

    def take_cleared(self) -> list[str] | None:
        cleared, self._cleared = self._cleared, None
        return cleared and cleared[:10]

    def _shares(self) -> Counter[str]:
        """How much of the limit each change takes. A new folder is one change, with all that is in it."""
        shares: Counter[str] = Counter()
        tops: dict[str, str] = {}
        for path, entry in self._scanner.entries.items():
            if entry.differs:
                top = tops[path] = tops.get(path.rpartition("/")[0], path)
                size = max(entry.info.st_blocks * 512, _LEAST_FILE_BYTES)
                share = 2 if path.count("/") >= DEEPEST else max(size / self._most_bytes, 1 / self._most_files)
                shares[top] += share  # type: ignore[assignment]
        return shares

    def _is_engine_short(self) -> bool:
        disk = os.fstatvfs(self._root)
        return disk.f_blocks > 0 and disk.f_bavail * disk.f_frsize < _RESERVE_BYTES

    def _wait_for_free_space(self) -> None:
        """The kernel frees what the ended processes held a moment later. If no room comes, they hadn't taken it."""
        for _ in range(50):
            if not self._is_engine_short():
                return
            time.sleep(0.1)
        raise EngineDiskFull
