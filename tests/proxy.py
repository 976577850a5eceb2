"""A loopback proxy before the tests' sshd, which makes the network slow, stalled or absent."""

import contextlib
import socket
import threading
import time


class Proxy:
    """Points the server's ssh configuration at itself. `rate` is in bytes a second, each way."""

    def __init__(self, server, rate=None):
        self.port, self.rate = server.port, rate
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.sockets, self.uploaded = [], 0
        self.stalled_until = self.down_until = 0
        config = server.folder / "config"
        config.write_text(config.read_text().replace(
            f"Port {server.port}", f"Port {self.listener.getsockname()[1]}"))

    def __enter__(self):
        threading.Thread(target=self.accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.sockets.append(self.listener)
        self.cut(0)

    def stall(self, seconds):
        """Connections stay open, and nothing moves."""
        self.stalled_until = time.monotonic() + seconds

    def cut(self, seconds):
        """Closes every connection, and for so long each new one."""
        self.down_until = time.monotonic() + seconds
        while self.sockets:
            with self.sockets.pop() as each, contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                near, _ = self.listener.accept()
                if time.monotonic() < self.down_until:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self.port))
                self.sockets += [near, far]
                for ends in (near, far, True), (far, near, False):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink, upward):
        with contextlib.suppress(OSError):
            while data := source.recv(16384):
                time.sleep(max(self.stalled_until - time.monotonic(),
                               len(data) / self.rate if self.rate else 0))
                if upward:
                    self.uploaded += len(data)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
