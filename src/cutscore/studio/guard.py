"""Keeps every other web page, and every other user of the computer, out of the studio."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_REQUEST_BYTES = 2**21
"""For all but uploads."""

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; media-src 'self' blob:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Serves `app` under /TOKEN/. A cookie would not do: browsers send it to every port of the same host."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app, self._root = app, f"/{token}"
        self._hosts = [f"{host}:{port}".removesuffix(":80") for host in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        if refusal := self._refusal(scope):
            await PlainTextResponse(refusal[1], refusal[0])(scope, receive, with_headers)
        else:
            await self._app({**scope, "root_path": self._root}, receive, with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers, method = Headers(scope=scope), scope["method"]
        host, given = headers.get("host"), "/".join(scope["path"].split("/")[:2])
        if host not in self._hosts:
            return 403, "The studio answers only at the address that it printed."
        # Following a link to the studio gives the page that holds the link nothing.
        is_visit = method == "GET" and headers.get("sec-fetch-dest") == "document"
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not is_visit
        if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "The studio takes no requests from other pages."
        if not secrets.compare_digest(given.encode(errors="replace"), self._root.encode()):
            return 403, "Open the studio by the whole address that it printed. Each launch has a new one."
        if "transfer-encoding" in headers:
            return 411, "A request must state its length."
        if method != "PUT" and int(headers.get("content-length", 0)) > MOST_REQUEST_BYTES:
            return 413, f"A request is limited to {MOST_REQUEST_BYTES // 2**20} MB."
        return None
