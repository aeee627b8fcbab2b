"""All that this product itself runs in a container. SETTINGS is a JSON document.

main.py sandbox SETTINGS   process 1 of an episode's or a grading's sandbox
main.py relay              process 1 of an untrusted agent's container
main.py bake SETTINGS      a step in the build of a task's image
main.py shell SETTINGS     a person's shell in a running sandbox
main.py script FILE ...    the leak scan, in an image that has no Python for it
main.py isolate            a pod's init step, which takes its network down
"""

import json
import os
import sys

sys.path.insert(0, os.path.dirname(__file__))

# The controller takes this exit code as proof that nothing in the container ended it.
STREAM_ENDED = 75

role = sys.argv[1]
try:
    if role == "sandbox":
        from trap_helper.server import serve

        serve(json.loads(sys.argv[2]))
    elif role == "relay":
        from trap_relay.relay import relay

        relay()
    elif role == "bake":
        from trap_helper.bake import bake

        bake(json.loads(sys.argv[2]))
    elif role == "shell":
        from trap_helper.commands import Shell

        Shell(json.loads(sys.argv[2])).open_interactive()
    elif role == "script":
        import runpy

        del sys.argv[:2]
        sys.path[0] = os.path.dirname(sys.argv[0])
        runpy.run_path(sys.argv[0], run_name="__main__")
    elif role == "isolate":
        from trap_helper.network import take_down

        take_down()
except (EOFError, BrokenPipeError):
    os._exit(STREAM_ENDED)
