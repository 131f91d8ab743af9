"""Who may ask, and what a browser may do with the answer."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    # With no-referrer, some browsers send our own requests with the Origin "null".
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    """Lets through what is addressed to `host` under `/key/`, and takes the key off the path."""

    def __init__(self, app: ASGIApp, host: str, key: str) -> None:
        # Browsers leave out the usual port.
        self._app, self._host, self._key = app, host.removesuffix(":80"), key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        key, slash, rest = scope["path"][1:].partition("/")
        app = self._refusal(Headers(scope=scope), key) or self._app
        if app is self._app and not slash:
            app = RedirectResponse(f"/{key}/")
        await app({**scope, "path": f"/{rest}"}, receive, guarded)

    def _refusal(self, headers: Headers, key: str) -> Response | None:
        is_ours = headers.getlist("host") == [self._host]
        is_ours &= set(headers.getlist("origin")) <= {f"http://{self._host}"}
        if is_ours and compare_digest(key.encode(errors="replace"), self._key.encode()):
            return None
        error = "This is not the address of the page. Use the one that keyness open printed last."
        return JSONResponse({"error": error}, 403)
