"""What keeps other sites, and oversized requests, away from the server."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

OWN_NAMES = ("127.0.0.1", "localhost")
LARGEST_BODY = 16_000
RESPONSE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # so that old scripts never meet a newer server
}


class Guard:
    """Middleware that admits only the page's own requests."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        await (_refusal(scope) or self._app)(scope, receive, send_with_headers)


def refuse(status: int, reason: str) -> JSONResponse:
    """The response to a request that starts no work."""
    return JSONResponse({"error": reason}, status)


def _refusal(scope: Scope) -> JSONResponse | None:
    headers, port = Headers(scope=scope), scope["server"][1]
    host = headers.get("host", "").lower()
    # A site that points its own name at this computer still sends that name.
    if host not in [f"{name}:{port}".removesuffix(":80") for name in OWN_NAMES]:
        return refuse(403, f"This page is served only as http://{OWN_NAMES[0]}:{port}/.")
    if headers.get("origin") not in (None, f"http://{host}"):
        return refuse(403, "Requests from other sites are refused.")
    if scope["method"] in ("GET", "HEAD"):
        return None
    # No other site's form can send JSON, and its scripts would have to ask first.
    if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        return refuse(415, "A request must be JSON.")
    length = headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in headers:
        return refuse(411, "A request must state its length.")
    if int(length) > LARGEST_BODY:
        return refuse(413, f"A request may have {LARGEST_BODY:,} bytes.")
    return None
