"""The server's life: its corpus, its address, the browser, and leaving nothing behind."""

import asyncio
import os
import secrets
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import Any

import uvicorn

from spacy_keyness.app import questions
from spacy_keyness.app.allowed import allowed, choices_of, declarations, names_path
from spacy_keyness.app.apart import on_thread
from spacy_keyness.app.guard import Guard
from spacy_keyness.app.limits import LIMITS
from spacy_keyness.app.routes import AFTER_THE_PAGE_SECONDS, Site
from spacy_keyness.app.shelf import Entry, Shelf, data_folder
from spacy_keyness.app.tagging import Install, Tagging
from spacy_keyness.corpus.corpus import Corpus
from spacy_keyness.corpus.loader import LoadOptions, names_saved_corpus
from spacy_keyness.errors import InputError
from spacy_keyness.options import RUNNING
from spacy_keyness.paths import user_path, written_whole
from spacy_keyness.terms.lexicon import lexicon_of

_LOOPBACK = "127.0.0.1"
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")


def serve(
    corpus: str | None,
    given: dict[str, Any],
    *,
    port: int | None,
    browser: bool,
    install: Install | None,
    demo: Callable[[Path], None],
    announce: Callable[[str], None],
) -> None:
    """Runs until Ctrl-C. `given` are the reading, tagging and running options of the command."""
    running = {
        name: it for name, it in given.items() if LoadOptions.declared[name].panel == RUNNING
    }
    reading = {name: it for name, it in given.items() if name not in running}
    questions.running.update({name: it for name, it in running.items() if name != "cache"})
    shelf = Shelf(data_folder())
    with _listening(port) as listener, shelf.in_use():
        start = None if corpus is None else _shelved(shelf, corpus, reading)
        host, key = f"{_LOOPBACK}:{listener.getsockname()[1]}", secrets.token_urlsafe(24)
        tagging = Tagging(shelf, install, running)
        site = Site(shelf, tagging, demo, start)
        config = uvicorn.Config(
            Guard(site.router(), host, key),
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="critical",  # A log would hold the key.
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=0,
            # Each character may take twelve in an address.
            h11_max_incomplete_event_size=16 * LIMITS["optionCharacters"],
        )
        server = uvicorn.Server(config)
        for name in _SIGNALS:
            if (number := getattr(signal, name, None)) and (
                name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN  # as under nohup
            ):
                signal.signal(number, lambda *_: setattr(server, "should_exit", True))
        tempfile.tempdir = str(shelf.scratch)
        # A quick question takes Python's lock very often, and would wait 5 ms for it each time.
        sys.setswitchinterval(0.0005)
        announce(address := f"http://{host}/{key}/")
        if browser:
            # Some browsers' commands return only when they are closed.
            door = _door(shelf.scratch, address)
            threading.Thread(target=webbrowser.open, args=[door], daemon=True).start()

        async def prepare(id: str) -> None:
            await site.corpus(None, id)
            await asyncio.sleep(AFTER_THE_PAGE_SECONDS)
            # Sorted lines need it, and a first search would wait longer for it than for its hits.
            await on_thread(
                lambda: lexicon_of(questions.Saved.of(shelf, id).open().store, "lower", {})
            )

        async def run() -> None:
            if start is not None:
                await tagging.refresh(start)
            # The page will ask for these first.
            early = [asyncio.to_thread(declarations), *([prepare(start)] if start else [])]
            described = asyncio.gather(*early, return_exceptions=True)
            await server.serve([listener])
            described.cancel()

        # At its end this cancels every task, and each waits until its process has gone.
        asyncio.run(run())


def _listening(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port or 0), backlog=128)
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(f"Cannot listen on port {port}: {reason}. Leave out --port.") from None
    # asyncio would set this only on sockets that it made. Without it, small answers wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _shelved(shelf: Shelf, corpus: str, reading: dict[str, Any]) -> str:
    """With no options, raw text is read as it was the last time."""
    path = user_path(corpus).resolve()
    if not corpus or not (path.is_file() or path.is_dir()):
        raise InputError(f"There is no file or folder {corpus}. Check the path.")
    name, saved = path.name or str(path), None
    if names_saved_corpus(path):
        saved = Corpus.read(path, **reading) if reading else questions.Saved.at(path, name).open()
    id = shelf.add(Entry(name, source=str(path)))
    with shelf.changing(id) as entry:
        # What an option changes in a saved corpus goes into a copy.
        entry.is_saved = saved is not None and not reading
        if reading or saved is not None:
            entry.given = {
                name: _absolute(it) for name, it in reading.items() if _is_path(name, it)
            }
            entry.options = {name: it for name, it in reading.items() if name not in entry.given}
        if saved is not None:
            entry.docs, entry.words = len(saved), saved.words
        if entry.is_saved:
            entry.tagged = entry.fingerprint = None
    return id


def _is_path(name: str, value: Any) -> bool:
    known = allowed("reading").get(name)
    return known is None or (names_path(known) and value not in choices_of(known))


def _absolute(value: Any) -> Any:
    """A later run may start in another folder. A pipeline's name stays a name."""
    is_there = isinstance(value, str) and user_path(value).exists()
    return str(user_path(value).resolve()) if is_there else value


def _door(folder: Path, address: str) -> str:
    """A private file that leads to the page, since other users can read a browser's arguments."""
    with written_whole(path := folder / "keyness.html", cached=True) as file:
        file.write(f'<!doctype html><meta http-equiv="refresh" content="0;url={address}">'.encode())
    return path.as_uri()
