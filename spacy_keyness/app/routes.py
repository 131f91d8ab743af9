"""The requests of the page, and what answers each."""

import asyncio
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router

from spacy_keyness.app import answers, front, questions, themes
from spacy_keyness.app.allowed import ANALYSES, checked, declarations, languages
from spacy_keyness.app.apart import in_process, on_thread
from spacy_keyness.app.describing import description_of, preview_of
from spacy_keyness.app.exchange import (
    TOO_LARGE,
    Handler,
    colours_in,
    endpoint_of,
    json_in,
    json_response,
    missing,
    number_in,
    options_in,
)
from spacy_keyness.app.limits import LIMITS, Refusal, too_slow
from spacy_keyness.app.questions import Question, Saved
from spacy_keyness.app.shelf import Entry, Shelf
from spacy_keyness.app.tagging import Tagging
from spacy_keyness.app.uploads import Uploads, body_of, files_in, parts_of, received
from spacy_keyness.errors import KeynessError, check_choice
from spacy_keyness.output.charts.page import kept_vega_script, vega_script

_FORMATS = ("xlsx", "csv", "docx", "png", "svg", "pdf")
AFTER_THE_PAGE_SECONDS = 1.0
"""What the page does not need at once waits, so as not to take the cores from it."""
_PROCESSES_AT_ONCE = 3
_FILES_LISTED = 1_000
_LONGEST_NAME = 200


class Site:
    def __init__(
        self, shelf: Shelf, tagging: Tagging, demo: Callable[[Path], None], start: str | None
    ) -> None:
        """`demo` writes its texts into a folder. `start` is the corpus of the command."""
        self._shelf, self._tagging, self._demo, self._start = shelf, tagging, demo, start
        self._uploads: dict[str, Uploads] = {}
        self._turns = asyncio.Semaphore(_PROCESSES_AT_ONCE)
        self._vega: asyncio.Future[str] | None = None

    def router(self) -> Router:
        corpus = "/api/corpora/{id}"
        table: dict[str, Handler] = {
            "GET /": self.page,
            "GET /page.{suffix}": self.joined,
            "GET /vega.js": self.vega,
            "GET /api/state": self.state,
            "GET /api/options": lambda _: asyncio.to_thread(declarations),
            "POST /api/corpora": self.add,
            f"GET {corpus}": self.corpus,
            f"DELETE {corpus}": self.remove,
            f"PUT {corpus}/file": self.upload,
            f"GET {corpus}/preview": self.preview,
            f"POST {corpus}/tag": self.tag,
            f"DELETE {corpus}/tag": self.cancel,
            f"GET {corpus}/explorer": self.explorer,
            f"GET {corpus}/report": self.report,
            f"GET {corpus}/themes": self.themes,
            f"PUT {corpus}/themes": self.keep_themes,
            f"GET {corpus}/themes/download": self.dictionary,
            f"POST {corpus}/themes/upload": self.take_dictionary,
            f"GET {corpus}/{{analysis}}": self.rows,
            f"GET {corpus}/{{analysis}}/chart": self.chart,
            f"GET {corpus}/{{analysis}}/download": self.download,
        }
        routes = [
            Route(line.split()[1], endpoint_of(handler), methods=line.split()[:1])
            for line, handler in table.items()
        ]
        others = Route(
            "/{rest:path}", endpoint_of(missing), methods=["GET", "POST", "PUT", "DELETE"]
        )
        return Router([*routes, others], redirect_slashes=False)

    async def page(self, request: Request) -> Response:
        return Response(await asyncio.to_thread(front.page), media_type="text/html")

    async def joined(self, request: Request, suffix: str) -> Response:
        if not (kind := {"js": "text/javascript", "css": "text/css"}.get(suffix)):
            await missing(request)
        return Response(await asyncio.to_thread(front.joined, f".{suffix}"), media_type=kind)

    async def vega(self, request: Request) -> Response:
        async def script() -> str:
            if kept := await asyncio.to_thread(kept_vega_script):
                return kept
            await asyncio.sleep(AFTER_THE_PAGE_SECONDS)
            return await self._apart(vega_script)

        if self._vega is None or (self._vega.done() and self._vega.exception()):
            self._vega = asyncio.ensure_future(script())
        return Response(await asyncio.shield(self._vega), media_type="text/javascript")

    async def state(self, request: Request) -> Any:
        ids = self._shelf.ids()
        corpora = sorted(map(self._listed, ids), key=lambda it: -it.get("added", 0))
        start = self._start if self._start in ids else None
        return {"corpora": corpora, "start": start, "limits": LIMITS, "languages": languages()}

    def _listed(self, id: str) -> dict[str, Any]:
        about = {"id": id, "name": id, "docs": None, "words": None, "removable": id != self._start}
        try:
            entry, saved = self._shelf.entry(id), self._shelf.saved(id)
        except Refusal as error:
            return about | {"status": "failed", "error": str(error)}
        job = self._tagging.jobs.get(id)
        status = "tagging" if job and not job.error else "ready" if saved else "new"
        return about | {
            "name": entry.name,
            "added": entry.added,
            "source": entry.source,
            "docs": entry.docs,
            "words": entry.words,
            "status": "failed" if job and status == "new" else status,
            "error": job and job.error and self._tagging.plain(id, job.error),
            "progress": job.progress if job and not job.error else None,
            "options": job.options if job and status != "ready" else entry.options,
            "canRetag": not entry.is_saved,
            "notes": entry.notes,
        }

    async def corpus(self, request: Request | None, id: str) -> Any:
        await self._tagging.refresh(id)
        about = self._listed(id)
        if not self._shelf.saved(id):
            return about | {"fields": [], "reading": []}
        try:
            saved = Saved.of(self._shelf, id)
            return about | await on_thread(
                questions.results.get, saved, lambda: description_of(saved.open())
            )
        except KeynessError as error:
            status = "tagging" if about["status"] == "tagging" else "failed"
            return about | {"status": status, "error": str(error), "fields": [], "reading": []}

    async def add(self, request: Request) -> Any:
        given = await json_in(request)
        if given.get("demo") is True:
            files = self._shelf.draft()
            await asyncio.to_thread(self._demo, files)
            return {"id": self._shelf.add(Entry("State of the Union"), files)}
        name = given.get("name")
        if not isinstance(name, str) or not 0 < len(name.strip()) <= _LONGEST_NAME:
            raise Refusal(f"Give the corpus a name of up to {_LONGEST_NAME} characters.")
        return {"id": self._shelf.add(Entry(" ".join(name.split())))}

    async def remove(self, request: Request, id: str) -> Any:
        if id == self._start:
            raise Refusal("The command named this corpus. Start without it to remove it.", 409)
        self._tagging.cancel(id)
        self._uploads.pop(id, None)
        questions.forget_all()
        await asyncio.to_thread(self._shelf.remove, id)
        return {}

    async def upload(self, request: Request, id: str) -> Any:
        name = request.query_params.get("name", "")
        uploads = self._uploads[id] = self._uploads.get(id) or Uploads(self._shelf, id)
        chunks = body_of(request, uploads.room_for(name), Uploads.TOO_LARGE)
        async with received(chunks, self._shelf.draft()) as draft:
            uploads.keep(name, draft)
        self._tagging.characters.pop(id, None)
        return {}

    async def preview(self, request: Request, id: str) -> Response:
        tagging = self._tagging
        reading = tagging.reading(id, checked("reading", options_in(request)))
        preview = await self._apart(preview_of, self._shelf.texts(id), reading)
        characters = preview.pop("characters")
        tagging.characters[id] = 0 if preview["isPartial"] or "error" in preview else characters
        files = await asyncio.to_thread(sorted, files_in(self._shelf.folder(id) / "files"))
        names = [name for name, _ in files]
        # Tables first, since one of them may be chosen for the metadata.
        names.sort(key=lambda name: not name.lower().endswith((".csv", ".tsv", ".xlsx")))
        preview["files"] = names[:_FILES_LISTED]
        if "error" in preview:
            return json_response(preview | {"error": tagging.plain(id, preview["error"])}, 400)
        return json_response(
            preview | {"notes": [tagging.plain(id, it) for it in preview["notes"]]}
        )

    async def tag(self, request: Request, id: str) -> Any:
        options = checked("reading", (await json_in(request)).get("options", {}))
        if self._shelf.entry(id).is_saved:
            raise Refusal("This corpus was saved as it is tagged. Bring its texts instead.", 409)
        self._tagging.start(id, options)
        return self._listed(id)

    async def cancel(self, request: Request, id: str) -> Any:
        self._shelf.folder(id)
        self._tagging.cancel(id)
        return self._listed(id)

    def _question(self, request: Request, id: str, analysis: str) -> Question:
        if analysis not in ANALYSES:
            raise Refusal(f"There is no such analysis. Choose from: {', '.join(ANALYSES)}.", 404)
        return Question.of(self._shelf, id, analysis, options_in(request))

    async def rows(self, request: Request, id: str, analysis: str) -> Response:
        page, size = (
            number_in(request, "page", 10**8),
            number_in(request, "size", LIMITS["pageRows"]),
        )
        question = self._question(request, id, analysis)
        return await on_thread(lambda: json_response(answers.page_of(question, page or 1, size)))

    async def chart(self, request: Request, id: str, analysis: str) -> Any:
        name = request.query_params.get("chart") or None
        question = self._question(request, id, analysis)
        return await on_thread(answers.chart_spec, question, name, colours_in(request))

    async def explorer(self, request: Request, id: str) -> Response:
        question, options = self._question(request, id, "keywords"), options_in(request)
        return await on_thread(lambda: json_response(answers.explorer_of(question, id, options)))

    async def download(self, request: Request, id: str, analysis: str) -> Response:
        check_choice("format", format := request.query_params.get("format", "")[:20], _FORMATS)
        question, chart = self._question(request, id, analysis), request.query_params.get("chart")
        data = await self._apart(
            answers.file_of, question, format, chart or None, colours_in(request)
        )
        return self._attachment(id, f"{analysis}.{format}", data)

    async def report(self, request: Request, id: str) -> Response:
        question = Question.of(self._shelf, id, "report", options_in(request))
        data = await self._apart(answers.file_of, question, "html", None, {})
        return self._attachment(id, "report.html", data)

    async def themes(self, request: Request, id: str) -> Any:
        return {"themes": themes.themes_of(self._shelf, id)}

    async def keep_themes(self, request: Request, id: str) -> Any:
        given = (await json_in(request)).get("themes")
        return {"themes": themes.keep_themes(self._shelf, id, given)}

    async def dictionary(self, request: Request, id: str) -> Response:
        data = themes.dictionary_of(self._shelf, id).read_bytes()
        return self._attachment(id, "themes.csv", data)

    async def take_dictionary(self, request: Request, id: str) -> Any:
        """Its themes join those that are there."""
        name = parts_of(request.query_params.get("name", ""))[-1]
        with self._shelf.draft_folder() as folder:
            chunks = body_of(request, LIMITS["bodyBytes"], TOO_LARGE)
            async with received(chunks, folder / name) as path:
                more, notes = await self._apart(themes.themes_in, path)
        joined: dict[str, list[str]] = {}
        for theme in (*themes.themes_of(self._shelf, id), *more):
            joined.setdefault(theme["name"], []).extend(theme["entries"])
        given = [{"name": name, "entries": entries} for name, entries in joined.items()]
        return {"themes": themes.keep_themes(self._shelf, id, given), "notes": notes}

    async def _apart(self, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            async with asyncio.timeout(LIMITS["querySeconds"]), self._turns:
                with self._shelf.draft_folder() as folder:
                    return await in_process(folder, work, *arguments)
        except TimeoutError:
            raise too_slow() from None

    def _attachment(self, id: str, ending: str, data: bytes) -> Response:
        stem = re.sub(r"\W+", "-", self._shelf.entry(id).name.removesuffix(".keyness")).strip("-")
        name = quote(f"{stem[:60] or 'corpus'}-{ending}")
        headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}"}
        return Response(data, headers=headers, media_type="application/octet-stream")
