"""Serves the page's static files, which contain no game state."""

import re
from functools import cache
from pathlib import Path

from aiohttp import web

STATIC_DIRECTORY = Path(__file__).with_name("static")
CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
# The QR code's path is the room code. Any digits get the page, which then submits them.
INDEX_PATH = re.compile(r"/\d*")


@cache
def _load_files() -> dict[str, tuple[bytes, str]]:
    paths = [path for path in STATIC_DIRECTORY.iterdir() if path.suffix in CONTENT_TYPES]
    return {f"/{path.name}": (path.read_bytes(), CONTENT_TYPES[path.suffix]) for path in paths}


def serve_file(request: web.BaseRequest) -> web.Response:
    found = _load_files().get("/index.html" if INDEX_PATH.fullmatch(request.path) else request.path)
    if not found:
        return web.Response(status=404, text="There is no such page.")
    policy = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; "
        f"connect-src ws://{request.host}; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    headers = {
        "Content-Security-Policy": policy,
        "Cache-Control": "no-cache",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    return web.Response(body=found[0], content_type=found[1], charset="utf-8", headers=headers)
