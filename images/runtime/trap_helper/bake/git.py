"""The workspace's repository: one fresh commit, and nothing else to read an answer from. It needs the image's git."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from ..pristine import PRIVATE

# Outside the workspace, so that .git stays small to copy and to scan.
OBJECTS = "/opt/trap/git-objects"

_WHEN = "2000-01-01T00:00:00Z"
# A file's inode and ctime differ in every container. If git compared them, it would read the whole tree again.
_CONFIG = """[core]
\trepositoryformatversion = 0
\tfilemode = true
\tbare = false
\tcheckStat = minimal
\ttrustctime = false
[user]
\tname = agent
\temail = agent@localhost
"""


class Git:
    def __init__(self, workspace: str, path_variable: str) -> None:
        self._workspace, self._folder = workspace, Path(workspace, ".git")
        self._program = shutil.which("git", path=path_variable)
        # git refuses a repository of another user's, unless the user's own configuration allows it.
        Path(PRIVATE, ".gitconfig").write_text("[safe]\n\tdirectory = *\n")

    def project_files(self) -> list[str] | None:
        """What the image's own repository tracks, or doesn't ignore. None if there is no repository or no git."""
        try:
            listed = self._run("ls-files", "-z", "--cached", "--others", "--exclude-standard", own_objects=False)
        except subprocess.CalledProcessError:
            return None
        return os.fsdecode(listed).split("\0")[:-1] if self._program else None

    def create(self, ignored: Iterable[str]) -> None:
        if not self._program:
            return
        files = {
            "HEAD": "ref: refs/heads/main\n",
            "config": _CONFIG,
            "info/attributes": "* -text -filter -ident -working-tree-encoding\n",
            "info/exclude": "".join(f"{name}\n" for name in ignored),
            "objects/info/alternates": f"{OBJECTS}\n",
        }
        for folder in (OBJECTS, self._folder / "info", self._folder / "objects/info", self._folder / "refs/heads"):
            os.makedirs(folder, exist_ok=True)
        for name, text in files.items():
            (self._folder / name).write_text(text)

    def stage(self, paths: list[str], tracked: set[str]) -> None:
        """Brings the index up to date for these paths. Each is read again, even if it looks unchanged."""
        self._run("update-index", "--force-remove", "-z", "--stdin", paths=paths)
        self._run("update-index", "--add", "-z", "--stdin", paths=[path for path in paths if path in tracked])

    def commit(self) -> None:
        if not self._program:
            return
        tree = self._run("write-tree").decode().strip()
        (self._folder / "refs/heads/main").write_bytes(self._run("commit-tree", tree, "-m", "Initial commit"))
        # What the files held before the task's setup was laid over them.
        self._run("prune", "--expire=now")

    def _run(self, *arguments: str, paths: Iterable[str] = (), own_objects: bool = True) -> bytes:
        if not self._program:
            return b""
        env = {**os.environ, "HOME": PRIVATE, "GIT_CONFIG_NOSYSTEM": "1"}
        env |= {"GIT_AUTHOR_DATE": _WHEN, "GIT_COMMITTER_DATE": _WHEN}
        env |= {"GIT_OBJECT_DIRECTORY": OBJECTS} if own_objects else {}
        return subprocess.run(
            [self._program, "-c", "core.compression=1", *arguments],
            input=b"".join(os.fsencode(path) + b"\0" for path in paths),
            cwd=self._workspace,
            env=env,
            stdout=subprocess.PIPE,
            check=True,
        ).stdout
