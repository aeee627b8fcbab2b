"""What the controller asks of one test run."""

import json
from typing import Any, Dict, List, NamedTuple

Job = NamedTuple(
    "Job",
    [
        ("args", List[str]),
        # The folders that come first on the search path, after the workspace itself.
        ("python_path", List[str]),
        # Files that neither the pristine tree nor the gold tree has.
        ("added", List[str]),
        # Ids of tests, classes or files that aren't run.
        ("exclude", List[str]),
        # Whatever else a guarded or a sealed run needs.
        ("settings", Dict[str, Any]),
    ],
)


def read_job(fd: int) -> Job:
    """Closes `fd`."""
    with open(fd, encoding="utf-8") as file:
        job = json.load(file)
    return Job(job["args"], job["pythonPath"], job["added"], job["exclude"], job["settings"])
