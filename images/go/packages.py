"""Turns listed files and folders into Go packages, and finds which file holds each test."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

_TEST = re.compile(r"^func\s+((?:Test|Example|Fuzz)\w*)\s*\(", re.MULTILINE)
# The test suites of testify and its like name each subtest after a method.
_METHOD = re.compile(r"^func\s*\([^)]*\)\s*(\w+)", re.MULTILINE)
_TOKEN = re.compile(r"""//[^\n]*|/\*.*?\*/|'(?:\\.|[^'\\\n])+'|"((?:\\.|[^"\\\n])*)"|`([^`]*)`""", re.DOTALL)


class Package:
    """A folder's tests. Paths are relative to the workspace, which is the current folder."""

    def __init__(self, folder: str, files: list[str], exclude: list[str]) -> None:
        self.folder = folder
        # Those of its test files that count.
        self.files = files
        self.module = _module_of(folder)
        self.pattern = "./" + os.path.relpath(folder, self.module)
        sources = {path: _read(path) for path in _test_files(folder)}
        # Two files can hold the same name, if build constraints keep them apart.
        self.file_of = {name: path for path in reversed(files) for name in _TEST.findall(sources[path])}
        unlisted = {name for text in sources.values() for name in _TEST.findall(text)} - self.file_of.keys()
        excluded = {name for path, _, name in (each.partition("::") for each in exclude) if path in files}
        # The tests and subtests that are not to be run.
        self.left_out = unlisted | excluded
        self.has_test_main = "TestMain" in self.file_of.keys() | unlisted
        self.written_names = {name for text in sources.values() for name in _names_in(text)}


def find_packages(paths: list[str], exclude: list[str]) -> Iterator[Package]:
    folders: dict[str, list[str]] = {}
    for path in sorted({file for listed in paths for file in _files_below(listed)}):
        if not any(path == each or path.startswith(f"{each}/") for each in exclude):
            folders.setdefault(os.path.dirname(path) or ".", []).append(path)
    for folder, files in sorted(folders.items()):
        yield Package(folder, files, exclude)


def _files_below(listed: str) -> Iterator[str]:
    """Passes over the folders that `go test ./...` does, but enters nested modules."""
    if listed in _test_files(os.path.dirname(listed) or "."):
        yield listed
    for folder, subfolders, _ in os.walk(listed):
        subfolders[:] = [name for name in subfolders if name[0] not in "._" and name not in ("testdata", "vendor")]
        yield from _test_files(folder)


def _test_files(folder: str) -> list[str]:
    names = os.listdir(folder) if os.path.isdir(folder) else []
    paths = [
        os.path.normpath(f"{folder}/{name}") for name in names if name.endswith("_test.go") and name[0] not in "._"
    ]
    return [path for path in paths if os.path.isfile(path)]


def _module_of(folder: str) -> str:
    while folder != "." and not os.path.isfile(f"{folder}/go.mod"):
        folder = os.path.dirname(folder) or "."
    return folder


def _read(path: str) -> str:
    with open(path, errors="replace") as file:
        return file.read()


def _names_in(source: str) -> Iterator[str]:
    """Each string and method of a file, as the name that a subtest would get from it. A bare number may be random."""
    yield from _METHOD.findall(source)
    for quoted, raw in _TOKEN.findall(source):
        text = raw or re.sub(r"""\\(["\\])""", r"\1", quoted)
        if re.search(r"[^\W\d]", text):
            yield re.sub(r"\s", "_", text)
