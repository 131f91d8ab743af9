"""Work that must not hold up the server, and must end when it is no longer wanted.

Questions run on threads, since they share open corpora and spend their time in NumPy. Work that
would hold Python's lock, or that reads users' files, gets a process.
"""

import asyncio
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from spacy_keyness.app.limits import LIMITS, Refusal, explained, too_slow
from spacy_keyness.children import Child, Receive, Send
from spacy_keyness.running import stoppable

Outcome = TypeVar("Outcome")

_GRACE_SECONDS = 1.0
_threads = ThreadPoolExecutor(LIMITS["queriesAtOnce"], "question")
# Not asyncio's own threads: those are few, and the page would wait behind long work.
_waiters = ThreadPoolExecutor(32, "waiter")


async def on_thread(work: Callable[..., Outcome], *arguments: Any) -> Outcome:
    """If the caller is cancelled, the work ends at its next shard or batch of shuffles."""
    is_abandoned = threading.Event()
    deadline = time.monotonic() + LIMITS["querySeconds"]

    def check() -> None:
        if is_abandoned.is_set() or time.monotonic() > deadline:
            raise too_slow()

    def run() -> Outcome:
        with stoppable(check):
            try:
                return work(*arguments)
            except RuntimeError as error:
                # Two threads entered one library by different modules, and Python stopped this one.
                if type(error).__name__ != "_DeadlockError":
                    raise
                return work(*arguments)

    try:
        return await asyncio.wrap_future(_threads.submit(run))
    finally:
        is_abandoned.set()


async def in_process(
    scratch: Path,
    work: Callable[..., Outcome],
    *arguments: Any,
    listener: Callable[[Any], None] | None = None,
) -> Outcome:
    """With a `listener`, the work's last argument is a function that sends it news."""
    child = Child(_work, grace=_GRACE_SECONDS, env=os.environ | {"TMPDIR": str(scratch)})
    try:
        child.send((work, arguments, listener is not None))
        while True:
            kind, value = await asyncio.wrap_future(_waiters.submit(child.receive))
            if kind == "error":
                raise value
            if kind == "outcome" or listener is None:
                return value
            listener(value)
    except EOFError:
        raise Refusal("The work was killed, most likely for lack of memory.", 422) from None
    finally:
        child.leave()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(
                    asyncio.wrap_future(_waiters.submit(child.wait)), _GRACE_SECONDS
                )
        finally:
            child.kill()


def _work(receive: Receive, send: Send) -> None:
    try:
        work, arguments, has_news = receive()
        send(("outcome", work(*arguments, *[lambda news: send(("news", news))] * has_news)))
    except Exception as error:
        send(("error", explained(error)))
