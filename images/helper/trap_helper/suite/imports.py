"""Gives a fork of the zygote the imports that `python -m pytest` would have in the workspace."""

from __future__ import annotations

import importlib
import os
import runpy
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from ..files import WORKSPACE
from .job import Job

_RUNNER = {"pytest", "_pytest", "pluggy", "trap_helper", "__main__"}


def enter_workspace(job: Job) -> None:
    """The tree wins over an installed copy, but a file that the patch adds never hides an installed module."""
    installed = sys.path[1:]
    roots = [WORKSPACE, *job.python_path]
    added_names = {part.partition(".")[0] for path in job.added for part in path.split("/")}
    own_names = _module_names(roots, set(job.added))
    pinned = (added_names - own_names) | _RUNNER
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _PreferInstalled(pinned, installed))
    for name in list(sys.modules):
        if name.partition(".")[0] in own_names - pinned and name not in sys.builtin_module_names:
            del sys.modules[name]
    sys.path[:] = [*roots, *installed]
    # A process that a test starts must find the tree's modules too, and not an installed copy of them.
    has_copy = any(PathFinder.find_spec(name, installed) for name in _module_names([WORKSPACE], set(job.added)))
    if inherited := roots if has_copy else job.python_path:
        os.environ["PYTHONPATH"] = os.pathsep.join(inherited)
    importlib.invalidate_caches()


def run_site_hooks(job: Job) -> None:
    """The interpreter started before the task's own `sitecustomize` was on its path."""
    hooks = (f"{root}/sitecustomize.py" for root in job.python_path)
    if hook := next(filter(os.path.isfile, hooks), None):
        runpy.run_path(hook, run_name="sitecustomize")


def _module_names(roots: list[str], added: set[str]) -> set[str]:
    """The top-level modules and packages that the task itself has."""
    names = set()
    for root in filter(os.path.isdir, roots):
        for entry in os.listdir(root):
            file = f"{root}/{entry}" if entry.endswith(".py") else f"{root}/{entry}/__init__.py"
            if os.path.isfile(file) and os.path.relpath(file, WORKSPACE) not in added:
                names.add(entry.removesuffix(".py"))
    return names


class _PreferInstalled:
    def __init__(self, names: set[str], installed: list[str]) -> None:
        self._names, self._installed = names, installed

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, self._installed) if name in self._names else None
