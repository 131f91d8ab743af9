"""From a request to plain values, and from a value or a failure to a response."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from spacy_keyness.app.limits import LIMITS, Refusal, explained
from spacy_keyness.app.uploads import body_of

Handler = Callable[..., Awaitable[Any]]

TOO_LARGE = f"This is over {LIMITS['bodyBytes'] / 1e6:g} MB, which is the limit. Send less."


async def missing(request: Request, rest: str = "") -> None:
    raise Refusal("There is nothing at this address.", 404)


def endpoint_of(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        work = asyncio.ensure_future(handler(request, **request.path_params))
        # Only a request that changes nothing is given up when its asker has gone.
        watch = asyncio.create_task(_cancel(request, work)) if request.method == "GET" else None
        try:
            answer = await work
        except (asyncio.CancelledError, ClientDisconnect):
            return json_response({"error": "This was cancelled."}, 409)
        except BaseException as error:  # A panic in Polars is no Exception.
            refusal = explained(error)
            return json_response({"error": str(refusal)}, refusal.status)
        finally:
            if watch:
                watch.cancel()
        return answer if isinstance(answer, Response) else json_response(answer)

    return endpoint


async def _cancel(request: Request, work: "asyncio.Future[Any]") -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    work.cancel()


def json_response(value: Any, status: int = 200) -> Response:
    text = json.dumps(value, allow_nan=False, separators=(",", ":"))
    return Response(text, status, media_type="application/json")


def _json_object(text: str | bytes) -> dict[str, Any]:
    try:
        value = json.loads(text or "{}")
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()  # no NaN, no surrogate
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Refusal("The request cannot be read. Give one JSON object.")
    return value


async def json_in(request: Request) -> dict[str, Any]:
    chunks = body_of(request, LIMITS["bodyBytes"], TOO_LARGE)
    return _json_object(b"".join([chunk async for chunk in chunks]))


def options_in(request: Request) -> dict[str, Any]:
    return _json_object(request.query_params.get("o", ""))


def number_in(request: Request, name: str, most: int) -> int | None:
    if not (text := request.query_params.get(name)):
        return None
    if not (re.fullmatch(r"[0-9]{1,12}", text) and 1 <= int(text) <= most):
        raise Refusal(f"The {name} is {text[:20]!r}. Give a whole number from 1 to {most:,}.")
    return int(text)


def colours_in(request: Request) -> dict[str, str]:
    """Those of a comparison's sides, each sent as `#RRGGBB` and then its group, on a line."""
    found = re.findall(r"(?m)^(#[0-9A-Fa-f]{6})(.*)$", request.query_params.get("colours", ""))
    return {group: colour for colour, group in found}
