"""One pytest session, in a process that has already given up root."""

import re
import sys
from typing import Callable, Optional, Sequence

import pytest

from .channel import emit
from .imports import enter_workspace, run_site_hooks
from .job import Job
from .report import Reporter


def run_pytest(job: Job, fd: int, plugins: Sequence[object] = (), entered: Optional[Callable[[], None]] = None) -> int:
    """Results go to `fd`. `entered` is called once the workspace is on the path, before anything in it has run."""
    enter_workspace(job)
    if entered:
        entered()
    run_site_hooks(job)
    # Before pytest 3.5, the root is where the configuration lies, and can't be given.
    has_root = not re.match(r"[12]\.|3\.[0-4]\.", pytest.__version__)
    args = [arg for arg in job.args if has_root or not arg.startswith("--rootdir=")]
    sys.argv[:] = ["pytest"] + args
    code = int(pytest.main(args, plugins=[Reporter(fd, job.exclude), *plugins]))
    emit(fd, "finished", exitCode=code)
    return code
