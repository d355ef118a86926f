"""A scriptable HTTP server on loopback, which stands in for real sites in tests.

    with Loopback() as server:
        url = server.serve("/a.bin", content)
        server.script("/a.bin", Reply(status=429), Reply(cut_after=100))

A path's scripted replies are used in turn. After them it behaves well, with Range and If-Range.
"""

import hashlib
import re
import socket
import threading
from collections import defaultdict, deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote, urlsplit


@dataclass(frozen=True)
class Reply:
    """How one reply departs from good behaviour."""

    status: int | None = None  # a refusal or redirect, in place of the file
    body: bytes | None = None  # in place of the file
    headers: dict = field(default_factory=dict)  # None as a value leaves a header out
    cut_after: int | None = None  # close after this many bytes of the body
    stall_after: int | None = None  # pause there until `Loopback.release` is set
    hang_up: bool = False  # close without a word
    ignore_range: bool = False
    ignore_if_range: bool = False


@dataclass
class Request:
    path: str
    query: str
    headers: dict
    status: int | None = None
    sent: int = 0


class Loopback:
    def __init__(self):
        self.files = {}
        self.requests = []
        self.stalled = threading.Event()
        self.release = threading.Event()
        self._scripts = defaultdict(deque)
        self._default_replies = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.release.set()
        self._server.shutdown()
        self._server.server_close()

    def serve(self, path, content):
        """Publish or replace a file, and return its address."""
        self.files[path] = content
        return self.url + quote(path)

    def script(self, path, *replies):
        self._scripts[path].extend(replies)

    def always(self, path, reply):
        """Set the reply that follows the scripted ones."""
        self._default_replies[path] = reply

    def next_reply(self, path):
        script = self._scripts[path]
        return script.popleft() if script else self._default_replies.get(path, Reply())

    @property
    def sent(self):
        """Bytes of body in all replies so far."""
        return sum(request.sent for request in self.requests)


@contextmanager
def dead_address():
    """A base URL that refuses connections: its port is held, but nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        loopback = self.server.loopback
        address = urlsplit(self.path)
        request = Request(unquote(address.path), address.query, dict(self.headers))
        loopback.requests.append(request)
        reply = loopback.next_reply(request.path)
        if reply.hang_up:
            return
        request.status, headers, body = self._compose(reply, loopback.files.get(request.path))
        headers = {"Content-Length": len(body), **headers, **reply.headers}
        body = body[: reply.cut_after]
        request.sent = len(body)
        with suppress(ConnectionError):
            self.send_response(request.status)
            for name, value in headers.items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            if reply.stall_after is not None:
                self.wfile.write(body[: reply.stall_after])
                loopback.stalled.set()
                loopback.release.wait()
                body = body[reply.stall_after :]
            self.wfile.write(body)

    def _compose(self, reply, content):
        if reply.status or reply.body is not None:
            return reply.status or 200, {}, reply.body or b""
        if content is None:
            return 404, {"Content-Type": "text/html"}, b"<html>Not found</html>"
        headers = {"ETag": f'"{hashlib.sha1(content).hexdigest()}"', **reply.headers}
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        current = (None, headers["ETag"], headers.get("Last-Modified"))
        unchanged = reply.ignore_if_range or self.headers.get("If-Range") in current
        if not wanted or reply.ignore_range or not unchanged:
            return 200, headers, content
        start = int(wanted[1])
        if start >= len(content):
            return 416, {"Content-Range": f"bytes */{len(content)}"}, b""
        part = content[start : int(wanted[2]) + 1 if wanted[2] else None]
        span = f"bytes {start}-{start + len(part) - 1}/{len(content)}"
        return 206, {"Content-Range": span, **headers}, part

    def log_message(self, *_):
        pass
