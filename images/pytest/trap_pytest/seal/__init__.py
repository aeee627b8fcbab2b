"""Sealed grading: the tests and the patched code run in two processes, as two users."""

from __future__ import annotations

import os
import socket
import sys
from typing import NoReturn

from trap_helper.child import close_all_but
from trap_helper.users import PATCHED, TESTER, become, libc

from .. import compiled
from ..suite.job import read_job
from ..suite.session import run_pytest
from ..suite.workspace import WORKSPACE
from . import runner_changes
from .audit import Audit
from .budget import Budget
from .channel import Channel
from .patched_side import PatchedSide
from .plugin import Sealing
from .processes import Starter
from .profile import Profile
from .progress import Progress
from .tests_side import TestsSide
from .until_failure import UntilFailure

_PR_SET_DUMPABLE = 4
Ends = tuple[socket.socket, ...]


def preload() -> None:
    """Called in the test server, which has imported all that a run needs by importing this package."""
    runner_changes.remember()


def run(job_fd: int, report_fd: int) -> int:
    compiled.close()
    ours, theirs = zip(socket.socketpair(), socket.socketpair())
    # The job names the hidden tests, so it is read only after the fork.
    if os.fork() == 0:
        _run_patched_side(ours, theirs)
    for end in theirs:
        end.close()
    job = read_job(job_fd)
    settings = job.settings
    profile = Profile(settings["profile"])
    frozen, hidden = (frozenset(f"{WORKSPACE}/{path}" for path in settings[key]) for key in ("frozen", "hidden"))
    become(TESTER)
    libc.prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0)
    sys.dont_write_bytecode = True
    # Explaining failed assertions costs a rewrite of every test file. Under -O, that rewrite is what makes them run.
    if not sys.flags.optimize:
        job.args.insert(0, "--assert=plain")

    channel, progress = Channel(*ours), Progress(report_fd)
    bridge = TestsSide(channel, profile, progress, frozen, settings["seed"])
    bridge.ask("start", tuple(job.python_path), tuple(job.added), profile.learning)
    sys.addaudithook(Audit(bridge, frozen, Starter(bridge, channel.descriptors, progress)))
    budget = Budget(settings["budget"]) if settings["budget"] else None
    plugins: list[object] = [Sealing(bridge, settings["tests"], hidden, budget)]
    if settings["untilFailure"]:
        plugins.append(UntilFailure(settings["tests"]))
    return run_pytest(job, report_fd, plugins, bridge.finder.install)


def _run_patched_side(others: Ends, ends: Ends) -> NoReturn:
    try:
        for end in others:
            end.close()
        close_all_but([end.fileno() for end in ends])
        os.setsid()
        become(PATCHED)
        PatchedSide(Channel(*ends)).serve()
    finally:
        os._exit(0)
