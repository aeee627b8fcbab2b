"""Where the workspace is. It imports next to nothing, since the test server calls it before all else."""

import os
import sys

WORKSPACE = os.environ.pop("TRAP_WORKSPACE", "/workspace")
# The interpreter's own search path. It has folders of the workspace if the project is installed as editable.
INTERPRETER_PATH = sys.path[1:]


def is_in_workspace(path: str) -> bool:
    return (os.path.abspath(path) + "/").startswith(WORKSPACE + "/")


def hide_workspace() -> None:
    """The test server is root, and each run inherits its modules. So it may import nothing that a patch can change."""
    sys.path[1:] = [folder for folder in INTERPRETER_PATH if not is_in_workspace(folder)]
