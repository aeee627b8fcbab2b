"""Reading, writing and restoring the workspace."""

from __future__ import annotations

import os
import stat
from contextlib import suppress

from . import folders
from .folders import opened, opened_file, parent_of
from .pristine import EXECUTABLE, SYMLINK, Pristine, git_mode, usual_permissions
from .scan import Scanner
from .users import AGENT, named
from .wire import File, Header, write_all


def write_files(root: int, files: dict[str, File | None]) -> None:
    """All or nothing: every file is staged before any is put in place, so a full disk changes nothing."""
    stage_name = f".stage-{os.urandom(8).hex()}"
    os.mkdir(stage_name, 0o700, dir_fd=root)
    try:
        with opened(stage_name, root) as stage:
            written = {path: file for path, file in files.items() if file}
            for number, file in enumerate(written.values()):
                _create(stage, str(number), file)
            for path in files.keys() - written.keys():
                _delete(root, path)
            for number, path in enumerate(written):
                with parent_of(root, path, make=True) as (parent, name):
                    if folders.is_folder(parent, name):
                        folders.remove(parent, name)
                    os.rename(str(number), name, src_dir_fd=stage, dst_dir_fd=parent)
    finally:
        folders.remove(root, stage_name)


def read_files(root: int, paths: list[str], room: int) -> dict[str, File | None]:
    """None stands for what is no file. A file that would take the total past `room` bytes is left out."""
    files: dict[str, File | None] = {}
    for path in paths:
        try:
            with parent_of(root, path) as (parent, name):
                file = _read(parent, name, room + 1)
        except OSError:
            files[path] = None
            continue
        if len(file.content) <= room:
            files[path] = file
            room -= len(file.content)
    return files


def set_access(root: int, entries: list[Header]) -> None:
    """Gives files and folders to root, with a group and a mode. It passes over links, and what isn't there."""
    for entry in entries:
        with suppress(OSError), parent_of(root, entry["path"] or ".", make=entry.get("make", False)) as (parent, name):
            if entry.get("make") and not folders.is_folder(parent, name):
                folders.remove(parent, name)
                folders.make_folder(parent, name)
            os.chown(name, 0, named(entry["group"]), dir_fd=parent, follow_symlinks=False)
            with opened(name, parent, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK) as fd:
                os.fchmod(fd, entry["mode"])


# The functions below are called only while no untrusted process is alive.


def restore(root: int, pristine: Pristine, paths: list[str]) -> None:
    """Makes each path what it is in the pristine copy, which may be nothing."""
    for path in paths:
        exists = pristine.kind_of(path) is not None
        with suppress(FileNotFoundError, NotADirectoryError), parent_of(root, path, make=exists) as (parent, name):
            folders.remove(parent, name)
            if exists:
                pristine.copy(path, parent, name)


def changed_paths(scanner: Scanner) -> list[str]:
    """All that differs from the pristine copy, but for what lies in a folder that does."""
    differing = {path for path, entry in scanner.entries.items() if entry.differs}
    return sorted({path for path in differing if path.rpartition("/")[0] not in differing} | set(scanner.missing))


def restore_access(root: int, scanner: Scanner) -> None:
    """Gives every file and folder back to the agent, with the usual permissions and no access control list."""
    for path in (".", *scanner.entries):
        with suppress(OSError), parent_of(root, path) as (parent, name):
            info = os.lstat(name, dir_fd=parent)
            if (info.st_uid, info.st_gid) != (AGENT, AGENT):
                os.chown(name, AGENT, AGENT, dir_fd=parent, follow_symlinks=False)
            if stat.S_ISDIR(info.st_mode) or stat.S_ISREG(info.st_mode):
                with opened(name, parent, os.O_RDONLY) as fd:
                    if stat.S_IMODE(info.st_mode) != usual_permissions(info.st_mode):
                        os.fchmod(fd, usual_permissions(info.st_mode))
                    for attribute in os.listxattr(fd):
                        if attribute.startswith("system.posix_acl"):
                            os.removexattr(fd, attribute)


def _read(parent: int, name: str, most_bytes: int) -> File:
    if stat.S_ISLNK(os.lstat(name, dir_fd=parent).st_mode):
        return File(SYMLINK, os.readlink(os.fsencode(name), dir_fd=parent))
    with opened_file(name, parent) as fd, open(fd, "rb", closefd=False) as file:
        info = os.fstat(fd)
        return File(str(git_mode(info.st_mode)), file.read(min(info.st_size, most_bytes)))


def _create(parent: int, name: str, file: File) -> None:
    if file.mode == SYMLINK:
        os.symlink(file.content, name, dir_fd=parent)
    else:
        with opened(name, parent, os.O_WRONLY | os.O_CREAT | os.O_EXCL) as fd:
            write_all(fd, file.content)
            os.fchmod(fd, 0o755 if file.mode == EXECUTABLE else 0o644)
    os.chown(name, AGENT, AGENT, dir_fd=parent, follow_symlinks=False)


def _delete(root: int, path: str) -> None:
    """Like git, also removes the folders that this leaves empty: some languages would take one for a package."""
    with suppress(FileNotFoundError, NotADirectoryError), parent_of(root, path) as (parent, name):
        folders.remove(parent, name)
    with suppress(OSError):
        while path := path.rpartition("/")[0]:
            with parent_of(root, path) as (parent, name):
                os.rmdir(name, dir_fd=parent)
