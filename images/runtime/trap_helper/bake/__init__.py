"""Runs while a task's images are built, and does ahead of time what every sandbox would otherwise repeat."""

from __future__ import annotations

import os

from ..wire import Header
from .tools import install_tools
from .tree import adopt_tree, finish_tree

_STEPS = {"tools": install_tools, "adopt": adopt_tree, "finish": finish_tree}


def bake(settings: Header) -> None:
    os.umask(0o022)
    for step in settings["steps"]:
        _STEPS[step](settings)
