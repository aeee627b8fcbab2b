"""Searches a sandbox for a task's secrets, as the agent's user: `main.py JOB`. Prints one JSON document."""

from __future__ import annotations

import base64
import json
import os
import re
import stat
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from built import BuiltSearch
from bytecode import BytecodeSearch
from lines import LineSearch
from secret import Hit, Secret
from unpack import MOST_BYTES, Unpacker, is_container

_MOST_REPORTED = 30
_HERE = os.path.dirname(os.path.abspath(__file__))
# /opt/trap holds this product's own programs, and the workspace's one commit.
_NOT_SEARCHED = {"/proc", "/sys", "/dev", "/opt/trap", _HERE}
# Go's own tests come with archives that are made to be too large or too deep.
_GO_LIBRARY = re.compile(r"/usr/(local|lib|share)/go[^/]*/src/|.*/golang\.org/toolchain@[^/]*/src/")


class Scan:
    def __init__(self, secrets: list[Secret]) -> None:
        self._searches = (LineSearch(secrets), BytecodeSearch(secrets), BuiltSearch(secrets))
        self._unpacker = Unpacker()
        self._hits: list[Hit] = []
        self._files = 0

    def file(self, path: str) -> None:
        try:
            with open(path, "rb") as file:
                self._files += 1
                data = file.read(MOST_BYTES)
                if not file.peek(1):
                    self.blob(path, data)
                    return
                if is_container(data):
                    self._unpacker.too_large(path)
                while data:
                    self._search(path, data)
                    data = file.read(MOST_BYTES)
        except OSError:
            pass  # What the scan can't read, the agent can't either.

    def blob(self, name: str, data: bytes) -> None:
        for where, content in self._unpacker.walk(name, data):
            self._search(where, content)

    def result(self) -> dict[str, Any]:
        hits = sorted(self._hits, key=lambda hit: not hit.certain)[:_MOST_REPORTED]
        return {
            "files": self._files,
            "hits": [{**hit._asdict(), "where": hit.where[:300]} for hit in hits],
            "unsearched": [note[:300] for note in self._unpacker.unsearched[:_MOST_REPORTED]],
        }

    def _search(self, where: str, data: bytes) -> None:
        hits: dict[str, Hit] = {}
        for hit in (hit for search in self._searches for hit in search.find(where, data)):
            if hit.path not in hits or hit.certain > hits[hit.path].certain:
                hits[hit.path] = hit
        self._hits += hits.values()


class Stock(NamedTuple):
    """Of the files that come from a stock image, only those with these suffixes are searched."""

    suffixes: tuple[str, ...]
    # Where a Dockerfile has added to the image: when the stock image was finished.
    before_ms: float | None

    def passes_over(self, path: str) -> bool:
        if path.endswith(self.suffixes):
            return False
        if self.before_ms is None:
            return True
        # Nothing can set a ctime, so a later layer has later ones. Where none is kept, it is not after the mtime.
        info = os.lstat(path)
        return info.st_mtime < info.st_ctime < self.before_ms / 1000


def _files_below(root: str, workspace: str, stock: Stock | None) -> Iterator[str]:
    """Follows no link: what one points to is found where it lies."""
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if os.path.join(folder, name) not in _NOT_SEARCHED)
        if "testdata" in folders and _GO_LIBRARY.match(folder):
            folders.remove("testdata")
        in_workspace = (folder + "/").startswith(workspace + "/")
        for path in (os.path.join(folder, name) for name in sorted(names)):
            try:
                if (in_workspace or not (stock and stock.passes_over(path))) and stat.S_ISREG(os.lstat(path).st_mode):
                    yield path
            except OSError:
                continue


def main(job_path: str) -> None:
    with open(job_path, encoding="utf-8") as file:
        job = json.load(file)
    contents = [base64.b64decode(text) for text in job["contents"]]
    secrets = [
        Secret(
            each["path"],
            each["kind"],
            contents[each["content"]],
            [contents[at] for at in each["known"]],
            [text.encode(errors="replace") for text in each["compiled"]],
        )
        for each in job["secrets"]
    ]
    scan = Scan(secrets)
    for name, text in job["documents"]:
        scan.blob(name, text.encode(errors="replace"))
    scan.blob("the environment", b"\n".join(os.environb.values()))
    stock = job["stock"] and Stock(tuple(job["stock"]["suffixes"]), job["stock"]["beforeMs"])
    for path in _files_below("/", job["workspace"], stock):
        scan.file(path)
    print(json.dumps(scan.result()))


if __name__ == "__main__":
    main(sys.argv[1])
