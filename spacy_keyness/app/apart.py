"""Work that must not hold up the server, and must end when it is no longer wanted.

Questions run on threads, since they share open corpora and spend their time in NumPy. Work that
would hold Python's lock, or that reads users' files, gets a process.
"""

import asyncio
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from spacy_keyness.app.limits import LIMITS, Refusal, explained, too_slow
from spacy_keyness.running import stoppable

Outcome = TypeVar("Outcome")

_GRACE_SECONDS = 1.0
_HEADER = 8
# Replies get a descriptor of their own first, so that nothing a library prints can mix with them.
# So do requests: on Windows, loading a library can hang while a thread reads standard input.
_PROGRAM = f"""
import os, sys
requests = os.fdopen(os.dup(0), "rb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
sys.path[:] = sys.argv[1:]
from {__name__} import serve
serve(requests, replies)
"""
_threads = ThreadPoolExecutor(LIMITS["queriesAtOnce"], "question")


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
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-c", _PROGRAM, *(str(Path(it).absolute()) for it in sys.path)),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env=os.environ | {"TMPDIR": str(scratch)},
        start_new_session=True,
    )
    assert process.stdin and process.stdout
    try:
        process.stdin.write(pickle.dumps((work, arguments, listener is not None)))
        while True:
            size = int.from_bytes(await process.stdout.readexactly(_HEADER))
            kind, value = pickle.loads(await process.stdout.readexactly(size))
            if kind == "error":
                raise value
            if kind == "outcome" or listener is None:
                return value
            listener(value)
    except asyncio.IncompleteReadError:
        raise Refusal("The work was killed, most likely for lack of memory.", 422) from None
    finally:
        process.stdin.close()  # It takes that for Ctrl-C, and removes its unfinished files.
        try:
            await asyncio.wait_for(process.wait(), _GRACE_SECONDS)
        except TimeoutError:
            pass
        finally:
            _kill(process.pid, is_alive=process.returncode is None)
            await process.wait()


def _kill(pid: int, *, is_alive: bool) -> None:
    """With all that it has started, such as pip."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(pid, signal.SIGKILL)
        elif is_alive:
            os.kill(pid, signal.SIGTERM)


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """A process's life, which ends with its work, or as soon as its parent closes the pipe."""
    lock = threading.Lock()

    def send(kind: str, value: Any) -> None:
        data = pickle.dumps((kind, value))
        with lock:
            replies.write(len(data).to_bytes(_HEADER) + data)
            replies.flush()

    def watch() -> None:
        os.read(requests.fileno(), 1)
        signal.raise_signal(signal.SIGINT)
        time.sleep(_GRACE_SECONDS)
        _kill(os.getpid(), is_alive=True)

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        work, arguments, has_news = pickle.load(requests)
        threading.Thread(target=watch, daemon=True).start()
        send("outcome", work(*arguments, *[lambda news: send("news", news)] * has_news))
    except Exception as error:
        send("error", explained(error))
    finally:
        os._exit(0)
