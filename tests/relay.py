"""A loopback relay that delays everything that passes through it, as a distant server would."""

import queue
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Relay:
    """Forwards connections to a port on this machine. `round_trip`, in seconds, may change."""

    def __init__(self, target: int, round_trip: float) -> None:
        self.target, self.round_trip = target, round_trip
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]

    def accept_connections(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                server = socket.create_connection(("127.0.0.1", self.target))
                for source, sink in [(client, server), (server, client)]:
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    pending: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                    threading.Thread(
                        target=self._read_chunks, args=[source, pending], daemon=True
                    ).start()
                    threading.Thread(
                        target=self._write_chunks, args=[sink, pending], daemon=True
                    ).start()

    def _read_chunks(
        self, source: socket.socket, pending: queue.SimpleQueue[tuple[float, bytes]]
    ) -> None:
        with suppress(OSError):
            while data := source.recv(2**18):
                pending.put((time.monotonic() + self.round_trip / 2, data))
        pending.put((0, b""))

    def _write_chunks(
        self, sink: socket.socket, pending: queue.SimpleQueue[tuple[float, bytes]]
    ) -> None:
        with suppress(OSError), sink:
            for due_time, data in iter(pending.get, (0, b"")):
                time.sleep(max(0, due_time - time.monotonic()))
                sink.sendall(data)


@contextmanager
def run_relay(target: int, round_trip: float = 0) -> Iterator[Relay]:
    relay = Relay(target, round_trip)
    with relay.listener:
        threading.Thread(target=relay.accept_connections, daemon=True).start()
        yield relay
