"""The image's copy of the workspace, which only root can read. Changes are found against it, and undone from it."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator

from .folders import make_folder, opened, opened_file
from .users import AGENT

PRIVATE = "/opt/trap/private"
PRISTINE = f"{PRIVATE}/pristine"
# The paths that belong to the task's tree, with a NUL after each. The workspace may also hold what a build has made.
TRACKED = f"{PRIVATE}/tracked"
# Folders that a sandbox changes as it starts, to learn how its file system behaves.
PROBE = f"{PRIVATE}/probe"

REGULAR, EXECUTABLE, SYMLINK = "100644", "100755", "120000"
_CHUNK = 1 << 20


def git_mode(mode: int) -> str | None:
    """As in git, folders, pipes and sockets are no files."""
    if stat.S_ISREG(mode):
        return EXECUTABLE if mode & stat.S_IXUSR else REGULAR
    return SYMLINK if stat.S_ISLNK(mode) else None


def usual_permissions(mode: int) -> int:
    return 0o755 if stat.S_ISDIR(mode) or mode & stat.S_IXUSR else 0o644


class Pristine:
    """A folder's path is "" or ends in a slash."""

    def __init__(self, with_git: bool) -> None:
        self._listings: dict[str, dict[str, bool]] = {}
        if not with_git:
            self.listing("").pop(".git", None)

    def listing(self, folder: str) -> dict[str, bool]:
        """Whether each name in a folder is a folder itself. Empty for a folder that isn't there."""
        if folder not in self._listings:
            if folder and not self.kind_of(folder[:-1]):
                return {}
            with os.scandir(f"{PRISTINE}/{folder}") as entries:
                self._listings[folder] = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        return self._listings[folder]

    def kind_of(self, path: str) -> bool | None:
        """True for a folder, False for a file, and None for neither."""
        folder, slash, name = path.rpartition("/")
        return self.listing(folder + slash).get(name)

    def files_at(self, path: str) -> Iterator[str]:
        if not self.kind_of(path):
            yield path
        for name in self.listing(f"{path}/"):
            yield from self.files_at(f"{path}/{name}")

    def same_file(self, path: str, parent: int, name: str, info: os.stat_result) -> bool:
        """Compares the pristine file at `path` with the workspace's, which is `name` in the open folder `parent`."""
        original = os.lstat(f"{PRISTINE}/{path}")
        if git_mode(original.st_mode) != git_mode(info.st_mode) or original.st_size != info.st_size:
            return False
        if stat.S_ISLNK(info.st_mode):
            return os.readlink(f"{PRISTINE}/{path}") == os.readlink(name, dir_fd=parent)
        with opened_file(name, parent) as fd, open(f"{PRISTINE}/{path}", "rb") as file:
            while chunk := file.read(_CHUNK):
                if chunk != os.read(fd, _CHUNK):
                    return False
        return True

    def copy(self, path: str, parent: int, name: str) -> None:
        """Puts a file, or a folder and all in it, where nothing is. It keeps its times, which builds go by."""
        source = f"{PRISTINE}/{path}"
        info = os.lstat(source)
        if stat.S_ISDIR(info.st_mode):
            make_folder(parent, name)
            with opened(name, parent) as folder:
                for child in self.listing(f"{path}/"):
                    self.copy(f"{path}/{child}", folder, child)
        elif stat.S_ISLNK(info.st_mode):
            os.symlink(os.readlink(source), name, dir_fd=parent)
        else:
            with open(source, "rb") as file, opened(name, parent, os.O_WRONLY | os.O_CREAT | os.O_EXCL) as fd:
                os.fchmod(fd, usual_permissions(info.st_mode))
                while os.sendfile(fd, file.fileno(), None, _CHUNK):
                    pass
        os.chown(name, AGENT, AGENT, dir_fd=parent, follow_symlinks=False)
        os.utime(name, ns=(info.st_mtime_ns, info.st_mtime_ns), dir_fd=parent, follow_symlinks=False)
