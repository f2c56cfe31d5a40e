"""Who a visitor is, what they may open, and the language that they read."""

from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, RedirectResponse

from controller.feedback.complaints import form_complaint
from controller.feedback.language import LANGUAGES, Language, language
from controller.feedback.view import Role
from controller.feedback.wording import refusal_text
from controller.match.orders import Objection
from controller.web.forms import Form
from controller.web.serving.access import Key, TooManyGuesses
from controller.web.serving.assets import render_page
from controller.web.serving.event_streams import Channel

LANGUAGE_COOKIE = "gammoneye-language"
"""The cookie in which a page stores the language that its visitor chose."""
_RANKS = (Role.SPECTATOR, Role.PLAYER, Role.DIRECTOR)


class Credential(Form):
    credential: str


@dataclass(frozen=True, slots=True)
class Door:
    table_key: Key
    director_key: Key | None = None
    """The key to the director's pages. Only a tournament has one."""
    usual_language: str = "en"
    has_table: bool = True
    """True if a table is running, and not only stored matches are served."""
    has_setup: bool = False
    """True for a real table, which has settings and devices to look after."""

    @property
    def keeper(self) -> Role:
        """Who may read and change the record, which holds every verdict."""
        return Role.DIRECTOR if self.director_key else Role.PLAYER

    def admits(self, request: Request, role: Role) -> bool:
        return _RANKS.index(self.role(request)) >= _RANKS.index(role)

    def role(self, request: Request) -> Role:
        if self.director_key and self.director_key.opens(request):
            return Role.DIRECTOR
        return Role.PLAYER if self.table_key.opens(request) else Role.SPECTATOR

    def require(self, request: Request, role: Role) -> None:
        if not self.admits(request, role):
            if role is Role.PLAYER and self.table_key.must_wait(request):
                raise self._too_many(request)
            if role is Role.PLAYER and self.table_key.was_given(request):
                _ = self.language(request).gettext
                words = _("This page's key is no longer valid. Open gammoneye's link again, or scan its QR code.")
                raise HTTPException(403, words)
            objection = Objection.DIRECTOR_ONLY if role is Role.DIRECTOR else Objection.WATCHING_ONLY
            raise HTTPException(403, refusal_text(self.language(request), objection))

    def visit(self, request: Request) -> Channel[None] | None:
        """A channel that closes when this director signs out. Other visitors have none."""
        return self.director_key.visit(request) if self.director_key else None

    def language(self, request: Request) -> Language:
        chosen = request.cookies.get(LANGUAGE_COOKIE)
        return language(chosen if chosen in LANGUAGES else self.usual_language)

    def page(self, request: Request, template: str, needs: Role = Role.SPECTATOR, **values: object) -> HTMLResponse:
        """The page, or one that says how to be let in."""
        admitted = self.admits(request, needs)
        return render_page(
            template if admitted else "locked.html",
            self.language(request),
            status=200 if admitted else 403,
            needs=needs,
            languages=LANGUAGES,
            path=request.url.path,
            is_keeper=self.admits(request, self.keeper),
            tournament=self.director_key is not None,
            has_table=self.has_table,
            has_setup=self.has_setup,
            **values,
        )

    def redeem(self, request: Request, token: str, then: str) -> Response:
        """Swaps the token in a link for a cookie, so that it does not stay in the address bar."""
        response = RedirectResponse(then, 303)
        if self._matches(self.table_key, token, request):
            self.table_key.hand_to(response, request)
        return response

    def redeem_pass(self, request: Request, given: str, address: str, sitting: str) -> Response:
        """Signs a director in who comes from the hall. A pass that is no good leads to the usual form."""
        response, key = RedirectResponse("/director", 303), self.director_key
        with suppress(TooManyGuesses):
            if key and not key.opens(request) and key.accepts_pass(given, address, sitting, request):
                key.hand_to(response, request)
        return response

    async def malformed(self, request: Request, error: RequestValidationError) -> Response:
        """The answer to a form that cannot be used, in the visitor's language."""
        return JSONResponse({"detail": form_complaint(self.language(request), error.errors())}, 422)

    async def unreadable(self, request: Request, error: Exception) -> Response:
        """The answer when the library fails. What follows the first sentence names the file, in English."""
        words = self.language(request).gettext("The stored matches or their analyses cannot be read.")
        return JSONResponse({"detail": f"{words} {error}"}, 500)

    def director_routes(self) -> APIRouter:
        router = APIRouter(prefix="/director")

        @router.post("/sign-in")
        async def sign_in(form: Credential, request: Request, response: Response) -> None:
            if not self.director_key or not self._matches(self.director_key, form.credential.strip(), request):
                _ = self.language(request).gettext
                raise HTTPException(403, _("That is not the director's credential."))
            self.director_key.hand_to(response, request)

        @router.post("/sign-out")
        async def sign_out(request: Request, response: Response) -> None:
            if self.director_key:
                self.director_key.take_back(response, request)

        return router

    def _matches(self, key: Key, text: str, request: Request) -> bool:
        try:
            return key.matches(text, request)
        except TooManyGuesses:
            raise self._too_many(request) from None

    def _too_many(self, request: Request) -> HTTPException:
        _ = self.language(request).gettext
        return HTTPException(429, _("Too many wrong tries. Wait a minute."))
