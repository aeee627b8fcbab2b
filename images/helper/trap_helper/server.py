"""The helper's main loop: one request, one reply. No untrusted process outlives the request that started it."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import Callable

from . import users
from .changes import Tracker
from .files import GIT_PACK, PRISTINE_PACK, lay_out, read_pack, unpack, write_files
from .network import live_interfaces
from .standby import Standby
from .supervise import Capture, Supervisor
from .users import empty_bounding_set
from .wire import Header, read_frame, write_frame
from .zygote import Zygote

# The controller takes this exit code as proof that nothing in the sandbox ended it.
_STREAM_ENDED = 75


def serve(config: Header) -> None:
    """Exits when the controller's stream closes, which ends the sandbox."""
    # The stream moves out of the way of anything that prints.
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    os.umask(0o022)
    empty_bounding_set()
    server = Server(config, requests, lambda: write_frame(replies, {"type": "alive"}))
    try:
        write_frame(replies, {"type": "hello", "interfaces": live_interfaces()})
        while True:
            write_frame(replies, *server.handle(*read_frame(requests)))
            server.get_ahead()
    except (EOFError, BrokenPipeError):
        os._exit(_STREAM_ENDED)


class Server:
    def __init__(self, config: Header, requests: int, heartbeat: Callable[[], None]) -> None:
        self._config = config
        self._zygote = Zygote(grading=config["role"] == "grading")
        self._supervisor = Supervisor(requests, self._zygote, heartbeat)
        self._pristine = read_pack(PRISTINE_PACK)
        lay_out(self._pristine)
        self._tracker = None
        self._standby: Standby | None = None
        if config["role"] == "episode":
            if os.path.exists(GIT_PACK):
                write_files(read_pack(GIT_PACK))
            self._tracker = Tracker(self._pristine, config)
        self._zygote.wait_until_ready()

    def handle(self, request: Header, body: bytes) -> tuple[Header, bytes]:
        """The reply's body is the command's output, then its report, then the files that changed."""
        result: Header = {"exitCode": 0, "limit": None}
        output = report = b""
        try:
            if request["op"] == "write":
                write_files(unpack(request, body))
            elif request["op"] == "reset":
                lay_out({path: file for path, file in {**self._pristine, **unpack(request, body)}.items() if file})
            elif request["op"] != "sync":
                result, output, report = self._execute(request)
        except BrokenPipeError:  # Only the stream raises it.
            raise
        except OSError as error:
            result["exitCode"], output = 1, str(error.strerror).encode()
        changes: Header = {"files": [], "withheld": []}
        contents = b""
        if self._tracker:
            changes, contents = self._tracker.changes(everything=request["op"] == "sync")
        header = {"type": "reply", **result, **changes, "outputSize": len(output), "reportSize": len(report)}
        return header, output + report + contents

    def get_ahead(self) -> None:
        """Only an episode is likely to get another command."""
        if self._tracker and not self._standby:
            with suppress(OSError):
                self._standby = Standby(self._output())

    def _execute(self, request: Header) -> tuple[Header, bytes, bytes]:
        standby, self._standby = self._standby, None
        if standby and (request["op"] == "pytest" or standby.has_died()):
            standby.dismiss()
            standby = None
        if request["op"] != "pytest":
            standby = standby or Standby(self._output())
        output = standby.output if standby else self._output()
        report = Capture(self._config["limits"]["reportBytes"])

        def start() -> int | None:
            if standby:
                return standby.start({**request, "ignored": self._config["ignored"]})
            self._zygote.start(request["job"], output.writer, report.writer)
            return None

        try:
            timeout_s: float = request["timeoutS"]
            ending = self._supervisor.supervise(start, output, report, timeout_s, request.get("stallS") or timeout_s)
        finally:
            printed, reported = output.finish(), report.finish()
        return {"exitCode": ending.exit_code, "limit": ending.limit}, printed, reported

    def _output(self) -> Capture:
        """The pipe is the agent's own, or `echo >/dev/stderr` would be refused."""
        os.seteuid(users.AGENT)
        try:
            return Capture(self._config["limits"]["outputBytes"])
        finally:
            os.seteuid(0)
