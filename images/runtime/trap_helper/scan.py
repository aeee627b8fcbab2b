"""Finds how the workspace differs from its pristine copy, at a cost that follows the change where it can."""

from __future__ import annotations

import errno
import os
import stat
import time
from contextlib import suppress
from typing import NamedTuple

from .folders import opened
from .pristine import PROBE, Pristine

# A file written this recently could change again without its clock moving, so it is looked at again next time.
_RACY_NS = 20_000_000
# No deeper folder is entered. What lies in one can't be measured, so it counts as past the limit on disk.
DEEPEST = 200


class Entry(NamedTuple):
    """A file or folder of the workspace."""

    info: os.stat_result
    # Changes whenever a file does. None for a file that was written too recently to rely on that.
    signature: tuple[int, ...] | None
    differs: bool


class Scanner:
    def __init__(self, root: int, pristine: Pristine) -> None:
        """The workspace must be pristine."""
        self._root, self._pristine = root, pristine
        # All that may have been touched since the sandbox started, with each folder before what is in it.
        self.entries: dict[str, Entry] = {}
        # The pristine files and folders that are gone, or whose place a thing of the other kind has taken.
        self.missing: list[str] = []
        self._untouched_before = _start_of_overlay(root)
        self._known_pristine = True
        if not self._untouched_before:
            self.scan()
        self._known_pristine = False

    def scan(self) -> None:
        earlier, self.entries, self.missing = self.entries, {}, []
        self._scan_folder(self._root, "", earlier, time.time_ns() - _RACY_NS)

    def _scan_folder(self, fd: int, folder: str, earlier: dict[str, Entry], settled: int) -> None:
        expected = self._pristine.listing(folder)
        present = set()
        for name in os.listdir(fd):
            path = folder + name
            # A background process may remove or replace anything at any moment. The next scan sees what it has left.
            with suppress(FileNotFoundError, NotADirectoryError):
                info = os.lstat(name, dir_fd=fd)
                is_folder = stat.S_ISDIR(info.st_mode)
                if is_folder == expected.get(name):
                    present.add(name)
                    if info.st_ctime_ns < self._untouched_before:
                        continue
                if is_folder:
                    self.entries[path] = Entry(info, None, name not in present)
                    if path.count("/") < DEEPEST:
                        with opened(name, fd) as inner:
                            self._scan_folder(inner, path + "/", earlier, settled)
                    continue
                signature = (info.st_ino, info.st_mode, info.st_size, info.st_ctime_ns, info.st_mtime_ns)
                known = earlier.get(path)
                if known and known.signature == signature:
                    self.entries[path] = known
                else:
                    differs = name not in present or self._differs(path, fd, name, info)
                    self.entries[path] = Entry(info, signature if info.st_ctime_ns < settled else None, differs)
        self.missing += [folder + name for name in expected.keys() - present]

    def _differs(self, path: str, parent: int, name: str, info: os.stat_result) -> bool:
        try:
            return not (self._known_pristine or self._pristine.same_file(path, parent, name, info))
        except OSError:
            return True


def _start_of_overlay(root: int) -> int:
    """On an overlay file system: a time such that nothing in or below a folder with an older ctime has changed. Else 0.

    An overlay copies every folder above a file to its upper layer before it changes the file, and a copy has a new
    ctime. It must also refuse to rename the image's folders, since their contents would move with the old times.
    """
    try:
        before = os.stat(PROBE)
        if before.st_dev != os.fstat(root).st_dev:
            return 0
        os.utime(f"{PROBE}/outer/inner")
        os.rename(f"{PROBE}/other", f"{PROBE}/moved")
    except OSError as error:
        if error.errno == errno.EXDEV and (now := os.stat(f"{PROBE}/outer").st_ctime_ns) > before.st_ctime_ns:
            return now
    return 0
