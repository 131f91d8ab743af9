"""Fresh interpreters on a pair of pipes, which end when their parent does.

multiprocessing would import the user's script again, refuse to start inside a Dask worker, and
leave processes behind a killed parent.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

Receive = Callable[[], Any]
Send = Callable[[Any], None]
Life = Callable[[Receive, Send], object]
"""A module-level function that is all that a child does. `Receive` waits for the next request."""

_HEADER = 8
# Ctrl-C is for the parent to act on: in a notebook it must not cost the idle workers.
# Replies get a descriptor of their own first, so that nothing a library prints can mix with them.
# So do requests: on Windows, loading a library can hang while a thread reads standard input.
_PROGRAM = f"""
import os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
requests = os.fdopen(os.dup(0), "rb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
sys.path[:] = map(os.path.abspath, sys.argv[2:])
from {__name__} import _live
_live(requests, replies, float(sys.argv[1]))
"""


class Child:
    """`send` and `receive` raise EOFError once it has ended, for whatever reason."""

    def __init__(self, life: Life, *, grace: float = 0, **popen: Any) -> None:
        """Returns at once. `popen` are further arguments of `subprocess.Popen`, such as `env`.

        With `grace`, a child whose parent has gone gets a KeyboardInterrupt, and so many seconds
        to remove its unfinished files. It is then killed with all that it has started, such as pip.
        """
        self._grace = grace
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, str(grace), *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=bool(grace),
            **popen,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        with suppress(EOFError):
            self.send(life)

    def send(self, request: object) -> None:
        _write(self._requests, request)

    def receive(self) -> Any:
        return pickle.loads(_read(self._replies))

    def leave(self) -> None:
        """The child takes this for its parent's end."""
        with suppress(OSError):
            self._requests.close()

    def wait(self) -> None:
        self._process.wait()

    def kill(self) -> None:
        """Another thread may be sending or receiving meanwhile."""
        if self._grace:
            _kill_group(self._process.pid)
        self._process.kill()
        self.wait()
        self.leave()
        self._replies.close()


def _live(requests: IO[bytes], replies: IO[bytes], grace: float) -> None:
    received: SimpleQueue[bytes] = SimpleQueue()
    lock = threading.Lock()

    def watch() -> None:
        try:
            while True:
                received.put(_read(requests))
        finally:
            if grace:
                signal.raise_signal(signal.SIGINT)
                time.sleep(grace)
                _kill_group(os.getpid())
            os._exit(0)

    def receive() -> Any:
        return pickle.loads(received.get())

    def send(reply: object) -> None:
        with lock:
            _write(replies, reply)

    try:
        if grace:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=watch, daemon=True).start()
        receive()(receive, send)
    finally:
        os._exit(0)


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def _write(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    try:
        pipe.writelines([len(data).to_bytes(_HEADER), data])
        pipe.flush()
    except (OSError, ValueError):  # It is broken, or closed.
        raise EOFError from None


def _read(pipe: IO[bytes]) -> bytes:
    with suppress(OSError, ValueError):
        size = int.from_bytes(pipe.read(_HEADER))
        if size and len(data := pipe.read(size)) == size:
            return data
    raise EOFError
