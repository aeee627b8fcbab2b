"""The loopback port at which the agent finds its model."""

from __future__ import annotations

import contextlib
import queue
import re
import socketserver
import threading
from http.server import BaseHTTPRequestHandler

from trap_helper.wire import Header

from .link import send


class Port(socketserver.ThreadingTCPServer):
    """Passes requests to the controller, one at a time. src/sandbox/port.ts describes the settings and the frames."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, settings: Header) -> None:
        super().__init__(("127.0.0.1", settings["port"]), _Handler)
        self.request_bytes: int = settings["requestBytes"]
        self.passed_headers: list[str] = settings["headers"]
        self.turn = threading.Lock()
        self.responses: queue.SimpleQueue[tuple[Header, bytes]] = queue.SimpleQueue()

    def open(self) -> None:
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Port
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.close_connection = True
        with self.server.turn:
            try:
                body = self._read_body()
            except ValueError:
                return self.send_error(400, "The body's length is not valid")
            if body is None:
                return self.send_error(413, f"The limit is {self.server.request_bytes} bytes")
            send({"type": "request", "method": self.command, "path": self.path[:200], "headers": self._passed()}, body)
            self._pass_reply()

    do_GET = do_PUT = do_PATCH = do_DELETE = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _passed(self) -> dict[str, str]:
        values = {name: ",".join(map(str, self.headers.get_all(name, []))) for name in self.server.passed_headers}
        return {name: value for name, value in values.items() if re.fullmatch("[ -~]{1,2000}", value)}

    def _read_body(self) -> bytes | None:
        """None if it is past the limit."""
        chunked = self.headers.get("transfer-encoding", "").lower() == "chunked"
        body = bytearray()
        while True:
            size = int(self.rfile.readline(100), 16) if chunked else int(self.headers.get("content-length", 0))
            if size < 0:
                raise ValueError(size)
            if len(body) + size > self.server.request_bytes:
                return None
            body += self.rfile.read(size)
            if chunked:
                self.rfile.readline(100)
            if not chunked or size == 0:
                return bytes(body)

    def _pass_reply(self) -> None:
        """Takes the whole reply even if the agent has hung up, so that none of it is left for the next request."""
        while True:
            header, body = self.server.responses.get()
            with contextlib.suppress(OSError):
                if header["part"] == "head":
                    self.send_response_only(header["status"])
                    self.send_header("content-type", header["contentType"])
                    self.send_header("transfer-encoding", "chunked")
                    self.send_header("connection", "close")
                    self.end_headers()
                # The empty chunk ends a reply. Without it, a client can tell that the reply was cut.
                elif body or header.get("whole"):
                    self.wfile.write(b"%x\r\n%b\r\n" % (len(body), body))
            if header["part"] == "end":
                return
