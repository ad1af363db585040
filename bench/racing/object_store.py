"""A stand-in for a remote object store: a folder on 127.0.0.1, with ranges, ETags and 20 ms before every answer."""

import os
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

DELAY_SECONDS = 0.020


class ObjectStore(ThreadingHTTPServer):
    """Serves for the length of a `with` block."""

    request_queue_size = 1024

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Request)
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *failure):
        self.shutdown()
        self.server_close()


def wanted_bytes(header, size):
    """The positions that a Range header asks for, or None unless it names one range."""
    unit, _, bounds = header.partition("=")
    low, dash, high = bounds.partition("-")
    if unit != "bytes" or not dash or not (low + high).isdecimal():
        return None
    if not low:
        return range(max(size - int(high), 0), size)
    return range(int(low), min(int(high) + 1, size) if high else size)


class Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_HEAD(self):
        self.answer(with_body=False)

    def do_GET(self):
        self.answer(with_body=True)

    def answer(self, with_body):
        time.sleep(DELAY_SECONDS)
        path = self.server.folder.joinpath(self.path.lstrip("/")).resolve()
        if self.server.folder not in path.parents or not path.is_file():
            self.start(HTTPStatus.NOT_FOUND, 0)
            return
        with open(path, "rb") as file:
            facts = os.fstat(file.fileno())
            part = wanted_bytes(self.headers.get("Range", ""), facts.st_size)
            about = [("ETag", f'"{facts.st_mtime_ns}"'), ("Accept-Ranges", "bytes")]
            if part is None:
                part = range(facts.st_size)
                self.start(HTTPStatus.OK, len(part), *about)
            elif part:
                where = ("Content-Range", f"bytes {part[0]}-{part[-1]}/{facts.st_size}")
                self.start(HTTPStatus.PARTIAL_CONTENT, len(part), where, *about)
            else:
                self.start(HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, 0, ("Content-Range", f"bytes */{facts.st_size}"))
            if with_body and part:
                self.connection.sendfile(file, part.start, len(part))

    def start(self, status, length, *headers):
        self.send_response(status)
        for header in (("Content-Length", length), *headers):
            self.send_header(*header)
        self.end_headers()

    def log_message(self, *_):
        """Logging would be timed too."""
