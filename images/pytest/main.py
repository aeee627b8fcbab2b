"""Runs pytest for the controller, in the task's own interpreter. This file keeps to Python 3.5.

main.py prepare   while the image is built: makes the server start faster
main.py serve     the test server, which imports pytest once and forks each run
main.py run       one ordinary run, where the server can't work. The job is on descriptor 3, and results go to 4.
"""

import os
import sys

CANNOT_WORK = 3

if sys.argv[1] == "run":
    from trap_pytest.suite.job import read_job
    from trap_pytest.suite.session import run_pytest

    os.set_inheritable(4, False)
    code = run_pytest(read_job(3), 4)
    # As in a forked run, threads and exit handlers that the tests have left behind don't hold up the end.
    sys.stdout.flush()
    os._exit(code)

try:
    if sys.version_info < (3, 9):  # noqa: UP036
        raise RuntimeError("it needs Python 3.9 or later, and the image has " + sys.version.split()[0])
    from trap_pytest.startup import QuickImports
    from trap_pytest.suite.workspace import hide_workspace

    hide_workspace()
    preparing = sys.argv[1] == "prepare"
    # The image is read-only later, so what isn't compiled now is compiled at every start.
    sys.dont_write_bytecode = not preparing
    with QuickImports(recorded=not preparing) as imports:
        from trap_pytest import runs, server

        runs.preload(grading=preparing or sys.argv[2] == "grading")
        if preparing:
            imports.record()
except Exception as error:
    no_pytest = isinstance(error, ImportError) and error.name == "pytest"
    print("it finds no pytest, other than any that lies in the tree under test" if no_pytest else error)
    sys.exit(CANNOT_WORK)
if preparing:
    import compileall

    compileall.compile_dir(os.path.dirname(__file__), quiet=1)
else:
    server.serve()
