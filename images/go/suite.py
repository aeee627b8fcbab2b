"""Runs one package's tests."""

from __future__ import annotations

import os
import re
import subprocess

from events import Events, Send, cleaned
from packages import Package

# A crash ends a package's process, so the tests after it get another.
_MOST_PROCESSES = 10
# The suite has one time limit for all packages. Planted tests fail, and must not keep the others from running.
_FLAGS = ["-json", "-count=1", "-timeout=0", "-failfast=false"]


def run_package(package: Package, command: str, args: list[str], send: Send) -> None:
    done: set[str] = set()
    for _ in range(_MOST_PROCESSES):
        events = Events(package, send)
        arguments = [*_FLAGS, package.pattern, *_with_skip(args, package.left_out | done)]
        shell = [os.environ["SHELL"], "-c", f'{command} "$@"', "go", *arguments]
        with subprocess.Popen(shell, cwd=package.module, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            events.read(process.stdout or ())
        if events.latest is None:
            # A TestMain may skip its package, as when a database is missing.
            is_skipped = events.is_complete or (package.has_test_main and process.returncode == 0)
            if not is_skipped and "build constraints exclude all Go files" not in events.output:
                error = cleaned(events.output) or f"its process ended with exit code {process.returncode}"
                send({"type": "unloaded", "folder": package.folder, "files": package.files, "error": error})
            return
        if events.is_complete:
            return
        message = events.fail_latest()
        # Any goroutine may have caused it, so the test that was running is not all that fails.
        if not events.has_panicked:
            send({"type": "crash", "file": events.file_of(events.latest), "message": message})
        done |= {*events.ended, events.latest}


def _with_skip(args: list[str], names: set[str]) -> list[str]:
    """Go heeds only the last -skip, so the task's own is joined with these names. A whole test must come first."""
    whole = "|".join(sorted(re.escape(name) for name in names if "/" not in name))
    patterns = [f"^({whole})$"] if whole else []
    patterns += ["/".join(f"^{re.escape(part)}$" for part in name.split("/")) for name in sorted(names) if "/" in name]
    kept: list[str] = []
    rest = iter(args)
    for argument in rest:
        flag, has_value, value = argument.partition("=")
        if re.fullmatch(r"--?(test\.)?skip", flag):
            patterns.append(value if has_value else next(rest, ""))
        elif not re.fullmatch(r"--?(test\.)?failfast", flag):
            kept.append(argument)
    pattern = "|".join(filter(None, patterns))
    return [f"-skip={pattern}", *kept] if pattern else kept
