"""Processes that share a list of tasks with the one that started them.

They are fresh interpreters on a pair of pipes, where multiprocessing would import the user's
script again, refuse to start inside a Dask worker, and leave processes behind a killed parent.
"""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from spacy_keyness.errors import InputError, KeynessError

Work = Callable[[Any], Any]

_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
# Replies get a descriptor of their own first, so that nothing a library prints can mix with them.
# So do requests: on Windows, loading a library can hang while a thread reads standard input.
# Ctrl-C is for the parent to act on: in a notebook it must not cost the idle workers.
_PROGRAM = f"""
import gc, os, signal, sys
gc.set_threshold(200_000, 50, 50)
signal.signal(signal.SIGINT, signal.SIG_IGN)
requests = os.fdopen(os.dup(0), "rb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
sys.path[:] = sys.argv[1:]
from {__name__} import serve
try:
    serve(requests, replies)
finally:
    os._exit(1)
"""
# With a pipe that holds a whole reply, a worker need not wait for its busy parent to read.
_PIPE_BYTES = 1 << 20
_DIED = "A tagging process was killed, most likely for lack of memory. Try again with fewer --jobs."


class Workers:
    """`start` is called once in each process, and returns the function that does a task."""

    def __init__(self, start: Callable[[], Work]) -> None:
        self._start = start
        self._folder = Path.cwd()
        self._renew()

    def __len__(self) -> int:
        return len(self._processes)

    def grow(self, least: int) -> None:
        """Have at least so many processes. Each takes tasks as soon as it is ready."""
        while len(self._processes) < least:
            process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pipesize=_PIPE_BYTES,
                cwd=self._folder,
                env=os.environ | _ONE_THREAD,
            )
            self._processes.append(process)
            arguments = (process, self._start, self._tasks, self._results)
            threading.Thread(target=_feed, args=arguments, daemon=True).start()

    def submit(self, task: Any, when_done: Callable[[], object] = lambda: None) -> int:
        self._tasks.put((number := next(self._numbers), task))
        self._when_done[number] = when_done
        return number

    def result(self, number: int, work_here: Work) -> Any:
        """Until that task is done, this process takes tasks too."""
        try:
            while number not in self._done:
                done, result = self._next_result(work_here)
                if isinstance(result, KeynessError):
                    raise result
                self._done[done] = result
                self._when_done.pop(done)()
        except BaseException:
            self.close()
            raise
        return self._done.pop(number)

    def close(self) -> None:
        self._stop()
        self._renew()

    def _renew(self) -> None:
        # New queues, so that nothing left from an interrupted call can reach the next.
        self._processes: list[subprocess.Popen[bytes]] = []
        self._tasks: SimpleQueue[Any] = SimpleQueue()
        self._results: SimpleQueue[Any] = SimpleQueue()
        self._numbers = count()
        self._done: dict[int, Any] = {}
        self._when_done: dict[int, Callable[[], object]] = {}
        self._stop = weakref.finalize(self, _stop, self._processes, self._tasks)

    def _next_result(self, work_here: Work) -> tuple[int, Any]:
        with suppress(Empty):
            return self._results.get_nowait()
        try:
            number, task = self._tasks.get_nowait()
        except Empty:
            return self._results.get()
        return number, work_here(task)


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """A worker's life, which ends as soon as its parent's does."""
    received: SimpleQueue[Any] = SimpleQueue()

    def receive() -> None:
        try:
            while True:
                received.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=receive, daemon=True).start()
    work = received.get()()
    _send(replies, "ready")
    while True:
        task = received.get()
        try:
            _send(replies, work(task))
        except KeynessError as error:
            _send(replies, error)


def _feed(
    process: subprocess.Popen[bytes],
    start: Callable[[], Work],
    tasks: SimpleQueue[Any],
    results: SimpleQueue[Any],
) -> None:
    assert process.stdin and process.stdout
    numbered = None
    try:
        with process.stdin as requests, process.stdout as replies:
            _send(requests, start)
            pickle.load(replies)
            while numbered := tasks.get():
                _send(requests, numbered[1])
                results.put((numbered[0], pickle.load(replies)))
    except Exception:
        # One that cannot start, as when a component is defined in the user's script, has taken
        # no task, and the others do its share.
        if numbered:
            results.put((numbered[0], InputError(_DIED)))


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _stop(processes: list[subprocess.Popen[bytes]], tasks: SimpleQueue[Any]) -> None:
    for process in processes:
        process.kill()
        tasks.put(None)
    for process in processes:
        process.wait()
