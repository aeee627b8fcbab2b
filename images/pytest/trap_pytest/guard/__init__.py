"""Guarded grading: the tests share a process with the patched code, so interference is caught and not ruled out."""

from __future__ import annotations

from trap_helper.users import AGENT, become

from .. import compiled
from ..suite.job import read_job
from ..suite.session import run_pytest


def run(job_fd: int, report_fd: int) -> int:
    become(AGENT)
    # Imported here, so that only a guarded run pays for them.
    from .alarms import Alarms
    from .equality import watch_equality
    from .freeze import FrozenFiles
    from .origin import Origins
    from .plugin import Guard

    job = read_job(job_fd)
    frozen = FrozenFiles(job.settings["locked"])
    origins = Origins(job.settings["frozen"])
    alarms = Alarms(report_fd, job.settings["usual"])
    if job.settings["probe"]:
        watch_equality(origins, alarms)
    compiled.reuse(job.settings, "probed" if job.settings["probe"] else "plain")
    return run_pytest(job, report_fd, [Guard(frozen, origins, alarms)])
