"""What every request passes through before it reaches a route."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flyorch.evidence import archive
from flyorch.process.access import credential
from flyorch.server.routing import refuse

LOOPBACK_NAMES = ("127.0.0.1", "localhost")
MAX_BODY_BYTES = 64 * 1024
ARCHIVE_PATH = "/api/archives"
UPLOAD_PATHS = (ARCHIVE_PATH, "/api/lab/hand-ins")  # the routes that take more
TOOL_PATHS = ("/api/lab/tools/", "/api/lab/calls/")  # all that the tools' credential opens
TOKEN_HEADER = "x-flyorch-token"
RESPONSE_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; font-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
NO_TOKEN = (
    "This page can only watch, as it has no token. "
    "To change anything, open the address with `?token=` that flyorch printed in its terminal."
)


class Access:
    """This holds the credentials of one launch. `proof` opens nothing, and lets a page check its token."""

    def __init__(self, token: str) -> None:
        self.launch = secrets.token_hex(16)
        self.person, self.tools, self.proof = (
            credential(token, role, self.launch) for role in ("person", "tools", "proof")
        )


class Guards:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(RESPONSE_HEADERS)
                # The app's own files may be kept, but only for as long as the server confirms them.
                headers["cache-control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
            await send(message)

        await (self.refusal(scope) or self.app)(scope, receive, send_with_headers)

    def refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        # Any port will do, since a tunnel may change it. It is the name that a rebinding site cannot fake.
        name, _, port = host.partition(":")
        if name not in LOOPBACK_NAMES or (port and not port.isdigit()):
            return refuse(403, "This server answers only to 127.0.0.1 and localhost. Use one of those.")
        if scope.get("method") in ("GET", "HEAD"):
            return None
        if headers.get("origin") != f"http://{host}":
            return refuse(403, "Only this server's own pages may change anything. Use one of them.")
        given = headers.get(TOKEN_HEADER, "").encode()
        if secrets.compare_digest(given, self.access.person.encode()):
            scope["actor"] = "person"
        elif secrets.compare_digest(given, self.access.tools.encode()):
            if not scope["path"].startswith(TOOL_PATHS):
                return refuse(403, "The tools' credential only calls tools. Ask the person to do this.")
            scope["actor"] = "agent"
        else:
            return refuse(403, NO_TOKEN)
        if "transfer-encoding" in headers:
            return refuse(411, "A request must state its length. Send Content-Length.")
        most = archive.MOST_BYTES if scope["path"] in UPLOAD_PATHS else MAX_BODY_BYTES
        if int(headers.get("content-length", 0)) > most:
            return refuse(413, f"A request may hold {most:,} bytes at most. Send less.")
        return None
