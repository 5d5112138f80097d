"""Every request passes here first. The gate says whose it is, and keeps strangers out of a workshop."""

import hashlib
import re
import secrets
from collections.abc import Callable

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from engine.i18n import Text, msg
from engine.workshop import door
from engine.workshop.link import JOIN_PATH
from engine.workshop.store import stamps
from engine.workspace_limits import LOCAL, allowance

from . import visitor

OWNER_COOKIE, ROOM_COOKIE = "riskdial_visitor", "riskdial_room"
PULSE_PATH = "/_room/pulse"

_LOOPBACK = {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_PROXY_HEADER = re.compile(r"via|.*forwarded.*|.*-(real|client|connecting)-ip|x-original-.*|client-ip")
_TOKEN = re.compile(r"[\w-]{43}", re.ASCII)
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow
_THIS_RUN = secrets.token_hex(6)  # Streamlit reconnects after a restart, but does not run the page again
_FORM_BYTES = 2**16  # what an upload's envelope may add to its file


def is_direct(visit: HTTPConnection) -> bool:
    """From this machine, through no proxy, and under its own name: another site's name can also point here."""
    return (
        visit.client is not None
        and visit.client.host in _LOOPBACK
        and _OWN_HOST.fullmatch(visit.headers.get("host", "")) is not None
        and not any(_PROXY_HEADER.fullmatch(name) for name in visit.headers)
    )


def _is_from_another_site(visit: HTTPConnection) -> bool:
    """A browser lets any page open a websocket to any address, but it always names that page's origin."""
    origin = visit.headers.get("origin")
    hosts = (visit.headers.get("host"), visit.headers.get("x-forwarded-host"))
    return origin is not None and origin.partition("://")[2] not in hosts


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        visit = HTTPConnection(scope)
        token = visit.cookies.get(OWNER_COOKIE, "")
        token = token if _TOKEN.fullmatch(token) else secrets.token_urlsafe(32)
        # Only a hash is stored, so that a copy of the workspace opens nobody's tables.
        owner = LOCAL if is_direct(visit) else hashlib.sha256(token.encode()).hexdigest()[:32]
        key = "" if owner == LOCAL else re.sub(r"[^\w-]", "", visit.cookies.get(ROOM_COOKIE, ""), flags=re.ASCII)
        answer = _answer(visit, owner, key)  # its queries take less time than handing them to a thread
        stamped = MutableHeaders(scope=scope)
        stamped[visitor.OWNER_HEADER], stamped[visitor.ROOM_HEADER] = owner, key

        async def reply(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["x-frame-options"] = "SAMEORIGIN"
                # Pages renew the cookie. Files go without, since a shared cache might hand theirs to someone else.
                is_page = "text/html" in headers.get("content-type", "") or "text/html" in visit.headers.get(
                    "accept", ""
                )
                if owner != LOCAL and is_page and message["status"] < 400:
                    headers.append("set-cookie", _cookie(visit, OWNER_COOKIE, token))
            await send(message)

        return await (answer or self.app)(scope, receive, reply)


def _answer(visit: HTTPConnection, owner: str, key: str) -> ASGIApp | None:
    """The gate's own reply, or None to let the request through."""
    path = visit.scope["path"]
    if _is_from_another_site(visit):
        return _refusal(visit, 403, msg("RiskDial answers only its own pages."))
    if path.startswith(JOIN_PATH) and visit.scope["type"] == "http":
        return _join(visit, owner, path.removeprefix(JOIN_PATH))
    if owner != LOCAL and (door.in_workshop_mode() or path == PULSE_PATH) and not door.admits(key):
        return _refusal(visit, 403, msg("This is a private workshop. Scan the presenter's code to join."))
    if path == PULSE_PATH and visit.scope["type"] == "http":
        door.heard_from(owner)
        return JSONResponse(pulse(), headers={"cache-control": "no-store"})
    if owner != LOCAL and visit.scope.get("method") in ("PUT", "POST"):
        most, length = allowance(owner).upload_bytes, visit.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > most + _FORM_BYTES:
            return _refusal(visit, 413, msg("A guest's file may have {size} MB.", size=round(most / 2**20)))
    return None


def pulse() -> dict[str, str]:
    """A stamp for each topic in the room. A page that holds an older one runs again."""
    present = hashlib.sha256(repr(sorted(door.connected())).encode()).hexdigest()[:12]
    return stamps() | {"connected": present, "server": _THIS_RUN}


def _join(visit: HTTPConnection, owner: str, key: str) -> ASGIApp:
    if not door.admits(key):
        return _refusal(
            visit, 403, msg("This room is closed, or its link has changed. Ask the presenter for the new link.")
        )
    if owner == LOCAL:
        return RedirectResponse("/workshop", 303)
    return RedirectResponse("/", 303, {"set-cookie": _cookie(visit, ROOM_COOKIE, key), "cache-control": "no-store"})


def _refusal(visit: HTTPConnection, status: int, reason: Text) -> ASGIApp:
    if visit.scope["type"] == "websocket":
        return WebSocketClose(1008)
    return PlainTextResponse(f"{reason.en}\n{reason.zh}\n", status, {"cache-control": "no-store"})


def _cookie(visit: HTTPConnection, name: str, value: str) -> str:
    draft = Response()
    draft.set_cookie(name, value, _COOKIE_SECONDS, httponly=True, secure=visit.url.is_secure, samesite="lax")
    return draft.headers["set-cookie"]


MIDDLEWARE = [Middleware(Gate)]


def guest_page() -> Callable[[], None] | None:
    """The only page that this visitor gets, or None for one who may see the whole app."""
    if visitor.is_local() or not (door.in_workshop_mode() or door.admits(visitor.room_key())):
        return None
    from ..room.guest import page

    return page
