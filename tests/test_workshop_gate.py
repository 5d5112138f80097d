"""The gate, called as a plain ASGI app: no socket is opened, and the peers' addresses are only labels."""

import asyncio
import json
from http.cookies import SimpleCookie
from types import SimpleNamespace

import pytest
from starlette.datastructures import Headers
from starlette.responses import HTMLResponse

from engine.workshop import door
from engine.workspace_limits import GUEST, LOCAL
from pages.parts.gate import OWNER_COOKIE, PULSE_PATH, ROOM_COOKIE, Gate
from pages.parts.visitor import OWNER_HEADER

pytestmark = pytest.mark.usefixtures("empty_home")
PRESENTER = door.Presenter(LOCAL)
PHONE = {"host": "guest.localhost:8501"}


def visit(headers=(), path="/", kind="http", peer="127.0.0.1", method="GET", cookies=None):
    """`owner` is what the app was told, or None if the request never reached it."""
    seen = SimpleNamespace(owner=None, status=None, cookies=SimpleCookie(), body=b"")
    fields = {"host": "localhost:8501", "accept": "text/html"} | dict(headers)
    fields["cookie"] = "; ".join(f"{name}={morsel.value}" for name, morsel in (cookies or {}).items())

    async def app(scope, receive, send):
        (seen.owner,) = Headers(scope=scope).getlist(OWNER_HEADER)
        if kind == "http":
            await HTMLResponse("the app")(scope, receive, send)

    async def send(message):
        seen.status = message.get("status") or message.get("code") or seen.status
        seen.body += message.get("body", b"")
        for line in Headers(raw=message.get("headers", [])).getlist("set-cookie"):
            seen.cookies.load(line)

    scope = {"type": kind, "path": path, "client": (peer, 50_000), "headers": Headers(fields).raw}
    asyncio.run(Gate(app)(scope | ({"method": method} if kind == "http" else {}), None, send))
    return seen


@pytest.fixture
def key(monkeypatch):
    monkeypatch.setenv(door.MODE_VARIABLE, "rehearsal")
    return door.open_room(PRESENTER)


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("peer", "host"), [("127.0.0.1", "localhost:8501"), ("127.0.0.1", "127.0.0.1"), ("::1", "[::1]:80")]
)
def test_a_direct_visit_is_the_person_at_the_machine(kind, peer, host, key):
    assert visit({"host": host, "origin": f"http://{host}"}, kind=kind, peer=peer).owner == LOCAL


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("peer", "headers"),
    [
        ("127.0.0.2", {}),
        ("127.0.0.2", {"x-forwarded-for": "127.0.0.1"}),
        ("127.0.0.2", {OWNER_HEADER: LOCAL}),
        ("127.0.0.1", {"x-forwarded-for": "127.0.0.1"}),
        ("127.0.0.1", {"forwarded": "for=127.0.0.2"}),
        ("127.0.0.1", {"x-real-ip": "127.0.0.2"}),
        ("127.0.0.1", {"via": "1.1 proxy"}),
        ("127.0.0.1", {"host": "rebound.example:8501", "origin": "http://rebound.example:8501"}),
        ("127.0.0.1", {"host": "localhost.rebound.example"}),
    ],
)
def test_no_other_visit_is(kind, peer, headers, monkeypatch):
    assert visit(headers, kind=kind, peer=peer).owner not in (LOCAL, None)
    monkeypatch.setenv(door.MODE_VARIABLE, "rehearsal")
    assert visit(headers, kind=kind, peer=peer).owner is None


@pytest.mark.parametrize("origin", ["http://other.example", "http://localhost:3000", "null"])
def test_another_sites_page_cannot_open_the_websocket(origin):
    refused = visit({"origin": origin}, "/_stcore/stream", "websocket")
    assert (refused.owner, refused.status) == (None, 1008)


def test_a_cookie_names_one_workspace():
    first, other = visit(PHONE), visit(PHONE)
    cookie = first.cookies[OWNER_COOKIE]
    assert cookie["httponly"] and cookie["samesite"] == "lax" and len(cookie.value) == 43
    assert visit(PHONE, kind="websocket", cookies=first.cookies).owner == first.owner != other.owner
    assert first.owner not in cookie.value
    chosen = SimpleCookie({OWNER_COOKIE: LOCAL})
    assert len({LOCAL, visit(PHONE, cookies=chosen).owner, visit(PHONE, cookies=chosen).owner}) == 3


@pytest.mark.parametrize(
    ("kind", "path"),
    [("http", path) for path in ("/", "/workshop", "/media/a.csv", "/static/a.js", PULSE_PATH, "/join/", "/join/猜")]
    + [("websocket", "/_stcore/stream")],
)
def test_a_workshop_shows_nothing_without_the_link(kind, path, key):
    refused = visit(PHONE, path, kind, cookies=SimpleCookie({ROOM_COOKIE: key[:-1]}))
    assert refused.owner is None and refused.status in (403, 1008) and not refused.cookies


def test_the_link_admits_until_the_room_closes(key):
    joined = visit(PHONE, f"/join/{key}")
    assert joined.status == 303
    assert visit(PHONE, kind="websocket", cookies=joined.cookies).owner not in (LOCAL, None)
    assert "door" in json.loads(visit(PHONE, PULSE_PATH, cookies=joined.cookies).body)
    door.close_room(PRESENTER)
    assert visit(PHONE).status == visit(PHONE, cookies=joined.cookies).status == 403
    assert door.open_room(PRESENTER) != key
    assert visit(PHONE, f"/join/{key}").status == visit(PHONE, cookies=joined.cookies).status == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        (PHONE | {"content-length": str(GUEST.upload_bytes)}, 200),
        (PHONE | {"content-length": str(2 * GUEST.upload_bytes)}, 413),
        (PHONE | {"transfer-encoding": "chunked"}, 413),
        ({"content-length": str(2 * GUEST.upload_bytes)}, 200),
    ],
)
def test_a_guests_large_upload_is_refused_before_it_is_read(headers, status):
    assert visit(headers, "/_stcore/upload_file/a/b", method="PUT").status == status
