"""One pytest session, in a process that has already given up root."""

import sys
from typing import Callable, Optional, Sequence

import pytest

from .imports import enter_workspace, run_site_hooks
from .job import Job
from .report import Reporter, emit


def run_pytest(job: Job, fd: int, plugins: Sequence[object] = (), entered: Optional[Callable[[], None]] = None) -> int:
    """Results go to `fd`. `entered` is called once the workspace is on the path, before anything in it has run."""
    enter_workspace(job)
    if entered:
        entered()
    run_site_hooks(job)
    sys.argv[:] = ["pytest"] + job.args
    code = int(pytest.main(list(job.args), plugins=[Reporter(fd, job.exclude), *plugins]))
    emit(fd, "finished", exitCode=code)
    return code
