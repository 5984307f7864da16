"""The page shows health data without a login, so it answers only this machine's browser, and only its own pages."""

from aiohttp import web
from aiohttp.typedefs import Handler

LOOPBACK_HOSTS = {"127.0.0.1", "localhost", "::1"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@web.middleware
async def own_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    # Another site can point its own name at 127.0.0.1; the Host header then gives it away.
    if request.url.host not in LOOPBACK_HOSTS:
        raise web.HTTPForbidden(text="This page answers only on localhost.")
    own = f"http://{request.host}"
    # Browsers name the origin of every POST, and of every GET whose answer another site could read.
    if request.headers.get("Origin", own if request.method == "GET" else None) != own:
        raise web.HTTPForbidden(text="This page answers only its own requests.")
    return await handler(request)


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
