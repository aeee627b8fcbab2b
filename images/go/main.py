"""Runs a Go suite for grading, on the runtime's own Python.

main.py run        runs the job on descriptor 3, and reports each test on descriptor 4
main.py warm JOB   compiles what that job would, while the task's image is built
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from typing import Any

from packages import Package, find_packages
from suite import run_package

# The flags that change what is compiled. A value may be the next argument.
_BUILD_FLAG = re.compile(r"--?(race|msan|asan|cover|trimpath|(?P<valued>tags|mod|covermode|coverpkg|gcflags))(=.*)?")


def run() -> None:
    with open(3, "rb") as channel:
        job = json.load(channel)
    with open(4, "w") as report:

        def send(record: dict[str, Any]) -> None:
            print(json.dumps(record), file=report, flush=True)

        for package in find_packages(job["paths"], job["exclude"]):
            run_package(package, job["command"], job["args"], send)
        send({"type": "end"})


def warm(job: dict[str, Any]) -> None:
    """No test is run, so no result is cached. `go vet` is for the agent, and has a cache to fill as well."""
    words = [*(word.strip("\"'") for word in job["command"].split()), *job["args"]]
    flags: list[str] = []
    for at, word in enumerate(words):
        if flag := _BUILD_FLAG.fullmatch(word):
            flags += words[at : at + 2] if flag["valued"] and "=" not in word else [word]
    modules: dict[str, list[Package]] = {}
    for package in find_packages(job["paths"], []):
        modules.setdefault(package.module, []).append(package)
    for module, packages in modules.items():
        for command in (["list", "-e", "-export", "-test", "-deps"], ["vet"]):
            arguments = ["go", *command, *flags, *(package.pattern for package in packages)]
            subprocess.run(arguments, cwd=module, stdout=subprocess.DEVNULL)


if sys.argv[1] == "warm":
    warm(json.loads(sys.argv[2]))
else:
    run()
