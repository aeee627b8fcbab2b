"""Readies an image for sandboxes, whatever its tree will be."""

from __future__ import annotations

import os
import stat

from .. import accounts
from ..commands import Shell
from ..pristine import PRIVATE, PROBE
from ..users import AGENT, PATCHED
from ..wire import Header

# A sandbox has mounts of its own over these.
_MOUNTED = {"/proc", "/sys", "/dev", "/tmp"}


def install_tools(settings: Header) -> None:
    for folder in ("/tmp", f"{PROBE}/outer/inner", f"{PROBE}/other"):
        os.makedirs(folder, exist_ok=True)
    os.chmod(PRIVATE, 0o700)
    accounts.add_to_image()
    if settings["prepare"]:
        # It only makes the test runner start faster, so its failure is no failure of the build.
        if (pid := os.fork()) == 0:
            folder = settings["workspace"] if os.path.isdir(settings["workspace"]) else "/"
            Shell({**settings, "workspace": folder}).execute(settings["prepare"], {}, [])
        os.waitpid(pid, 0)
    _make_unwritable(settings["workspace"])


def _make_unwritable(workspace: str) -> None:
    """A sandbox's root may be writable. Its users must then find nothing outside the workspace that they can change."""
    own = range(AGENT, PATCHED + 1)
    waiting = ["/"]
    while waiting:
        path = waiting.pop()
        info = os.lstat(path)
        if path == workspace or path in _MOUNTED or stat.S_ISLNK(info.st_mode):
            continue
        if info.st_uid in own or info.st_gid in own:
            os.chown(path, 0, 0)
        if info.st_mode & stat.S_IWOTH:
            os.chmod(path, stat.S_IMODE(info.st_mode) & ~stat.S_IWOTH)
        if stat.S_ISDIR(info.st_mode):
            waiting += [os.path.join(path, name) for name in os.listdir(path)]
