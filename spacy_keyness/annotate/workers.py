"""Processes that share a list of tasks with the one that started them."""

import gc
import os
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from spacy_keyness.children import Child, Receive, Send
from spacy_keyness.errors import InputError, KeynessError

Work = Callable[[Any], Any]
_Tasks = SimpleQueue[tuple[Any, Future] | None]

_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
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
        return len(self._children)

    def grow(self, least: int) -> None:
        """Have at least so many processes. Each takes tasks as soon as it is ready."""
        while len(self._children) < least:
            settings = os.environ | _ONE_THREAD
            child = Child(_serve, pipesize=_PIPE_BYTES, cwd=self._folder, env=settings)
            self._children.append(child)
            arguments = child, self._start, self._tasks
            threading.Thread(target=_feed, args=arguments, daemon=True).start()

    def submit(self, task: Any) -> Future:
        self._tasks.put((task, future := Future[Any]()))
        return future

    def result(self, future: Future, work_here: Work) -> Any:
        """Until that task is done, this process takes tasks too."""
        try:
            while not future.done() and (taken := self._take()):
                taken[1].set_result(work_here(taken[0]))
            if isinstance(result := future.result(), KeynessError):
                raise result
        except BaseException:
            self.close()
            raise
        return result

    def close(self) -> None:
        self._stop()
        self._renew()

    def _renew(self) -> None:
        # A new queue, so that nothing left from an interrupted call can reach the next.
        self._children: list[Child] = []
        self._tasks = _Tasks()
        self._stop = weakref.finalize(self, _stop, self._children, self._tasks)

    def _take(self) -> tuple[Any, Future] | None:
        with suppress(Empty):
            return self._tasks.get_nowait()
        return None


def _serve(receive: Receive, send: Send) -> None:
    # Imports and tables of words make many objects and no garbage.
    gc.set_threshold(200_000, 50, 50)
    work = receive()()
    send("ready")
    while True:
        task = receive()
        try:
            send(work(task))
        except KeynessError as error:
            send(error)


def _feed(child: Child, start: Callable[[], Work], tasks: _Tasks) -> None:
    taken = None
    try:
        child.send(start)
        child.receive()
        while taken := tasks.get():
            child.send(taken[0])
            taken[1].set_result(child.receive())
    except Exception:
        # One that cannot start, as when a component is defined in the user's script, has taken
        # no task, and the others do its share.
        if taken:
            taken[1].set_result(InputError(_DIED))


def _stop(children: list[Child], tasks: _Tasks) -> None:
    for child in children:
        tasks.put(None)
        child.kill()
