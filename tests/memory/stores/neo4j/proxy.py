"""A network between a client and the test server, which can lose things."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

_COMMIT = b"\x00\x02\xb0\x12\x00\x00"  # a whole Bolt message


class Proxy(socketserver.ThreadingTCPServer):
    """`fate` is asked at each commit: "pass", "lose request" or "lose answer". While `down`, nothing passes."""

    daemon_threads = True

    def __init__(self, uri):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.upstream = urlsplit(uri).hostname, urlsplit(uri).port or 7687
        self.uri = f"bolt://127.0.0.1:{self.server_address[1]}"
        self.fate = lambda: "pass"
        self.down = False


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        client = self.request
        with suppress(OSError), socket.create_connection(self.server.upstream) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                sender = select.select([client, server], [], [])[0][0]
                if not (data := sender.recv(1 << 16)) or self.server.down:
                    return
                fate = self.server.fate() if sender is client and data.endswith(_COMMIT) else "pass"
                if fate == "lose answer":
                    server.sendall(data)
                    server.recv(1 << 16)
                if fate != "pass":
                    return
                (server if sender is client else client).sendall(data)


@contextmanager
def proxied(uri):
    with Proxy(uri) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
