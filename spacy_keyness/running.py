"""Runs one function over many items: on this machine's cores, or on a Dask cluster."""

import ctypes
import logging
import os
import platform
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, partial
from math import inf
from typing import Any, TypeVar

from spacy_keyness.errors import InputError
from spacy_keyness.installers import install_command

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Doc = TypeVar("Doc", bound=Sized)

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_USUAL_BATCH_SIZE = 256
_CONNECT_SECONDS = 3
_WAIT_FOR_WORKERS_SECONDS = 30
_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


@contextmanager
def stoppable(check: Callable[[], None]) -> Iterator[None]:
    """Within this, `check` comes before each item of any `thread_map`, and may raise."""
    before = _check.set(check)
    try:
        yield
    finally:
        _check.reset(before)


def check_wanted() -> None:
    _check.get()()


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batches_of(
    items: Iterable[Item], size_of: Callable[[Item], int], enough: int
) -> Iterator[list[Item]]:
    """Consecutive items. A batch ends with the one that brings its size to `enough`."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= enough:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def doc_batches(docs: Iterable[Doc], batch_size: int, tokens: int) -> Iterator[list[Doc]]:
    """Batches of about so many tokens, since spaCy's usual 256 sentences repay few of our calls.

    A smaller `batch_size` is asked for to get Docs sooner, and so it holds too.
    """
    is_small = batch_size < _USUAL_BATCH_SIZE
    for some in batches_of(docs, lambda _: 1, batch_size) if is_small else [docs]:
        yield from batches_of(some, lambda doc: len(doc) + 1, tokens)


@contextmanager
def thread_map(jobs: int, *, ahead: float = inf, wait: bool = True) -> Iterator[Callable]:
    """A `map` over `jobs` threads, with at most `ahead` items under way.

    On the way out, work that has not begun is dropped. `wait` is for the work that has.
    """
    check = _check.get()

    def do(work: Callable[[Item], Outcome], item: Item) -> Outcome:
        check()
        with stoppable(check):
            return work(item)

    if jobs <= 1:
        yield lambda work, items: map(partial(do, work), items)
        return
    pool = ThreadPoolExecutor(jobs, "keyness")
    try:
        submit: Callable[..., Any] = partial(pool.submit, do)  # type: ignore[arg-type]
        yield lambda work, items: _results_in_order(map(partial(submit, work), items), ahead)
    finally:
        pool.shutdown(wait, cancel_futures=True)


@dataclass(frozen=True)
class Runner:
    jobs: int
    scheduler: Any = None
    """The address of a Dask scheduler, or a `distributed.Client`."""

    def map(
        self, function: Callable[[Shared, Item], Outcome], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Outcome]:
        """`function(shared, item)` for each item, in order, with only a few under way at once."""
        if self.scheduler is None:
            # A shard can take seconds, which Ctrl-C should not wait for.
            with thread_map(self.jobs, ahead=2 * self.jobs, wait=False) as run:
                yield from run(partial(function, shared), items)
            return
        with _connected(self.scheduler) as client:
            # Tasks, unlike scattered data, are rebuilt when the worker that held them dies.
            held = client.submit(_Sealed.open, _Sealed(shared), pure=False)
            futures = (
                client.submit(_call, function, held, _Sealed(item), pure=False) for item in items
            )
            yield from _results_in_order(futures, 2 * sum(client.nthreads().values()) + 1)


def _results_in_order(futures: Iterable[Any], ahead: float) -> Iterator[Any]:
    waiting: deque[Any] = deque()
    for future in futures:
        waiting.append(future)
        if len(waiting) >= ahead:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


class _Sealed:
    """Keeps Dask from searching a value for tasks, and from taking a text for a task's name."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def open(self) -> Any:
        return self._value


def _call(function: Callable[[Any, Any], Any], shared: Any, item: _Sealed) -> Any:
    _keep_freed_memory()
    return function(shared, item.open())


@cache
def _keep_freed_memory() -> None:
    """Dask has glibc give back each freed array at once, which halves our speed."""
    if "MALLOC_TRIM_THRESHOLD_" in os.environ and platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)


@contextmanager
def _connected(scheduler: Any) -> Iterator[Any]:
    try:
        import dask
        from distributed import Client, KilledWorker
    except ImportError:
        command = install_command(["dask[distributed]"])
        raise InputError(f"--scheduler needs Dask. Run: {command}") from None

    client = scheduler
    if isinstance(scheduler, str):
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise InputError(
                f"No Dask scheduler answers at {scheduler}. Check the address "
                "(tcp://HOST:8786), or start one with: dask scheduler"
            ) from None
    try:
        client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_SECONDS)
        # Shards travel with their tasks on purpose, so that workers need no shared disk.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "4GB"}):
            yield client
    except TimeoutError:
        raise InputError(
            "The Dask scheduler has no workers. Start some with: dask worker ADDRESS"
        ) from None
    except KilledWorker:
        raise InputError(
            "Dask workers died again and again on one shard. Give each about 2 GB of memory."
        ) from None
    finally:
        if client is not scheduler:
            client.close()
