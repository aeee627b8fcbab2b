"""Gives a run the imports that `python -m pytest` would have in the workspace."""

import importlib
import os
import runpy
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import List, Optional, Set

from .job import Job
from .workspace import INTERPRETER_PATH, WORKSPACE, is_in_workspace

_RUNNER = {"pytest", "_pytest", "pluggy", "trap_helper", "trap_pytest", "__main__"}


def enter_workspace(job: Job) -> None:
    """The tree wins over an installed copy, but a file that the patch adds never hides an installed module."""
    os.chdir(WORKSPACE)
    installed = [folder for folder in INTERPRETER_PATH if not is_in_workspace(folder)]
    roots = [WORKSPACE] + job.python_path
    added_names = {part.partition(".")[0] for path in job.added for part in path.split("/")}
    own_names = _module_names(roots + list(filter(is_in_workspace, INTERPRETER_PATH)), set(job.added))
    pinned = (added_names - own_names) | _RUNNER
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _PreferInstalled(pinned, installed))
    for name in list(sys.modules):
        if name.partition(".")[0] in own_names - pinned and name not in sys.builtin_module_names:
            del sys.modules[name]
    sys.path[:] = roots + INTERPRETER_PATH
    # A process that a test starts must find the tree's modules too, and not an installed copy of them.
    has_copy = any(PathFinder.find_spec(name, installed) for name in _module_names([WORKSPACE], set(job.added)))
    inherited = (roots if has_copy else job.python_path) + [os.environ.get("PYTHONPATH", "")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, inherited))
    # Unless it forks, which from Python 3.14 is not the default, multiprocessing would run this script in each worker.
    vars(sys.modules["__main__"]).pop("__file__", None)
    importlib.invalidate_caches()


def run_site_hooks(job: Job) -> None:
    """The interpreter started before the task's own `sitecustomize` was on its path."""
    hook = next(filter(os.path.isfile, (root + "/sitecustomize.py" for root in job.python_path)), None)
    if hook:
        runpy.run_path(hook, run_name="sitecustomize")


def _module_names(roots: List[str], added: Set[str]) -> Set[str]:
    """The top-level modules and packages that the task itself has."""
    names = set()
    for root in filter(os.path.isdir, roots):
        for entry in os.listdir(root):
            is_module = entry.endswith(".py")
            file = root + "/" + entry + ("" if is_module else "/__init__.py")
            if os.path.isfile(file) and os.path.relpath(file, WORKSPACE) not in added:
                names.add(entry[:-3] if is_module else entry)
    return names


class _PreferInstalled:
    def __init__(self, names: Set[str], installed: List[str]) -> None:
        self._names, self._installed = names, installed

    def find_spec(self, name: str, path: object, target: object = None) -> Optional[ModuleSpec]:
        return PathFinder.find_spec(name, self._installed) if name in self._names else None
