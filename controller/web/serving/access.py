"""Who may ask what: checks on every request, and the keys that open control and the director's pages."""

import hashlib
import hmac
import ipaddress
import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from calibration.whole_file import PRIVATE, write_whole
from controller.web.serving.event_streams import Channel

MAX_BODY_BYTES = 16_384
"""The largest real request, a ruling with a long note, is a quarter of this."""
TOKEN_BYTES = 12
"""96 bits cannot be guessed, and the link still makes a QR code coarse enough for a 240-pixel display."""
KEY_KEPT_S = 90 * 24 * 3600
WRONG_GUESSES = 5
GUESS_WINDOW_S = 60.0
"""A visitor gets `WRONG_GUESSES` in this time, since a director's credential may be short enough to type."""
MOST_SESSIONS = 200
"""Sign-ins that a key remembers. One more ends the oldest."""
PASS_ROUNDS = 20_000
"""The rounds of PBKDF2 in a pass. It stays in a browser's history, and must not make the credential easy to guess."""

SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-cache",
}


class Guard:
    """Middleware that turns away foreign host names, requests made by other sites and large bodies."""

    def __init__(
        self,
        app: ASGIApp,
        names: Iterable[str] = (),
        *,
        any_name: bool = False,
        most_bytes: int = MAX_BODY_BYTES,
        uploads: Mapping[str, int] | None = None,
    ) -> None:
        """`names` are host names by which this machine is known, besides its own. `any_name` is for an application
        that shows nothing without a key, since a browser sends no cookie to a foreign name. `uploads` gives the
        most bytes for the paths that take a file.
        """
        own = socket.gethostname()
        short = own.partition(".")[0]
        self._app, self._any_name, self._most_bytes = app, any_name, most_bytes
        self._uploads = uploads or {}
        self._names = {name.lower() for name in ("localhost", own, short, f"{short}.local", *names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        objection = self._objection(Headers(scope=scope), self._uploads.get(scope["path"], self._most_bytes))
        answer = JSONResponse({"detail": objection[1]}, objection[0]) if objection else self._app
        await answer(scope, receive, send_secured)

    def _objection(self, headers: Headers, most_bytes: int) -> tuple[int, str] | None:
        host = headers.get("host", "")
        if not (self._any_name or self._is_ours(host)):
            return 421, "This machine is not known by that name. Use its address, or add the name to web.names."
        if headers.get("origin", f"//{host}").partition("//")[2].lower() != host.lower():
            return 403, "Requests made by other sites are refused."
        if "transfer-encoding" in headers:
            return 411, "A request must state its length."
        if int(headers.get("content-length", 0)) > most_bytes:
            return 413, f"A request may hold at most {most_bytes} bytes."
        return None

    def _is_ours(self, host: str) -> bool:
        """A foreign name that leads here is how another site would read our pages. An address cannot be so used."""
        try:
            name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
            return name in self._names or ipaddress.ip_address(name) is not None
        except ValueError:
            return False


class TooManyGuesses(Exception):
    """A visitor must wait before trying a key again."""


class Key:
    """A secret that a visitor shows once, after which the browser carries a ticket for it in a cookie."""

    def __init__(
        self, name: str, secret: str, *, lasting: bool = False, now: Callable[[], float] = time.monotonic
    ) -> None:
        """A `lasting` key's ticket is the secret itself, and so outlives a restart. It must be too long to guess.

        Any other key makes a ticket for each sign-in.
        """
        self._name = name
        self._secret = secret
        self._lasting = lasting
        self._visits: dict[str, Channel[None]] = {}
        """A channel for each sign-in that still counts, by ticket and oldest first. It closes when the sign-in ends."""
        self._spent_passes: set[str] = set()
        self._now = now
        self._lock = threading.Lock()
        self._wrong: dict[str, list[tuple[float, str]]] = {}
        """Each visitor's recent wrong tries, with the visitor who erred longest ago first."""

    def matches(self, text: str, request: Request) -> bool:
        """True if the text is the secret. Raises `TooManyGuesses` after several that were not."""
        with self._lock:
            return self._tried(text, lambda: self._secret, request)

    def new_pass(self, address: str, word: str) -> str:
        """Opens the same key once, on the server at that address, for as long as that server goes by the `word`."""
        return self._pass(new_token(), address, word)

    def accepts_pass(self, text: str, address: str, word: str, request: Request) -> bool:
        """True if the text is an unused pass for this server. Raises `TooManyGuesses` after several that were not."""
        with self._lock:
            salt = text.partition(".")[0]
            right = text not in self._spent_passes and self._tried(
                text, lambda: self._pass(salt, address, word), request
            )
            self._spent_passes |= {text} if right else set()
            return right

    def opens(self, request: Request) -> bool:
        """True if the visitor's cookie holds a ticket. A stale one, sent with every request, is one wrong try."""
        if not (ticket := request.cookies.get(self._cookie(request), "")):
            return False
        with self._lock:
            recent = self._recent(request)
            may_try = len(recent) < WRONG_GUESSES
            tickets = ([self._secret] if may_try else []) if self._lasting else list(self._visits)
            if any(_same(ticket, each) for each in tickets):
                return True
            if may_try and _digest(ticket) not in (tried for _, tried in recent):
                self._count(ticket, request)
            return False

    def was_given(self, request: Request) -> bool:
        """True if the visitor has a ticket at all, good or stale."""
        return self._cookie(request) in request.cookies

    def must_wait(self, request: Request) -> bool:
        with self._lock:
            return len(self._recent(request)) >= WRONG_GUESSES

    def hand_to(self, response: Response, request: Request) -> None:
        ticket = self._secret
        if not self._lasting:
            ticket = new_token()
            self._visits[ticket] = Channel(None)
            if len(self._visits) > MOST_SESSIONS:
                self._visits.pop(next(iter(self._visits))).close()
        # Not "strict": a link from a phone's QR reader counts as coming from another site.
        # Secure where it can be, or the browser would also send it in the clear to the host's other ports.
        secure = request.url.scheme == "https"
        response.set_cookie(self._cookie(request), ticket, KEY_KEPT_S, secure=secure, httponly=True, samesite="lax")

    def take_back(self, response: Response, request: Request) -> None:
        """Ends the session: a copy of the cookie opens nothing, and its other tabs are sent nothing more."""
        response.delete_cookie(self._cookie(request))
        if visit := self._visits.pop(request.cookies.get(self._cookie(request), ""), None):
            visit.close()

    def visit(self, request: Request) -> Channel[None] | None:
        """A channel that closes when this visitor signs out. None for a visitor who has not signed in."""
        return self._visits.get(request.cookies.get(self._cookie(request), ""))

    def _pass(self, salt: str, address: str, word: str) -> str:
        about = f"{salt} {address} {word}".encode(errors="replace")
        return f"{salt}.{hashlib.pbkdf2_hmac('sha256', self._secret.encode(), about, PASS_ROUNDS, 16).hex()}"

    def _tried(self, text: str, wanted: Callable[[], str], request: Request) -> bool:
        if len(self._recent(request)) >= WRONG_GUESSES:
            raise TooManyGuesses
        if not (right := _same(text, wanted())):
            self._count(text, request)
        return right

    def _recent(self, request: Request) -> list[tuple[float, str]]:
        since = self._now() - GUESS_WINDOW_S
        while (first := next(iter(self._wrong), None)) is not None and self._wrong[first][-1][0] < since:
            del self._wrong[first]
        return [each for each in self._wrong.get(_visitor(request), ()) if each[0] >= since]

    def _count(self, text: str, request: Request) -> None:
        tries = [*self._recent(request), (self._now(), _digest(text))]
        self._wrong.pop(_visitor(request), None)
        self._wrong[_visitor(request)] = tries

    def _cookie(self, request: Request) -> str:
        """Browsers share cookies between the ports of a host, and two tables may share a host."""
        return f"gammoneye-{self._name}-{request.url.port or 80}"


def new_token() -> str:
    return secrets.token_urlsafe(TOKEN_BYTES)


def stored_token(path: Path) -> str:
    """The table's token, made on first use. Deleting the file locks every phone out at the next start."""
    if path.exists() and (token := path.read_text("ascii").strip()):
        return token
    token = new_token()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, token, mode=PRIVATE)
    return token


def _visitor(request: Request) -> str:
    return request.client.host if request.client else ""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _same(shown: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(shown.encode(errors="replace"), secret.encode())
