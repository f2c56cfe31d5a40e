"""The templates, scripts and styles that ship with the package."""

import mimetypes
from pathlib import Path
from typing import Any

import segno
from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import FileResponse, HTMLResponse, Response
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from controller.feedback.language import Language

_FOLDER = Path(__file__).parents[1]
_TEMPLATES = Environment(
    loader=FileSystemLoader([_FOLDER / "templates", _FOLDER.parent]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
"""Another package names its own templates by their path from `controller`."""


class _SmallFiles(StaticFiles):
    """Reads each file at once, so that a slow visitor keeps none open."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        found = super().file_response(*arguments, **options)
        if not isinstance(found, FileResponse):
            return found
        return Response(Path(found.path).read_bytes(), headers=found.headers)


def mount_static(app: FastAPI) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and modules then do not load.
    app.mount("/static", _SmallFiles(directory=_FOLDER / "static"))


def static_routes(name: str, folder: Path) -> APIRouter:
    """Serves another package's scripts and styles as if they lay in the static folder of that name."""
    router, files = APIRouter(), _SmallFiles(directory=folder)

    @router.api_route(f"/static/{name}/{{file}}", methods=["GET", "HEAD"])
    async def static(request: Request, file: str) -> Response:
        return await files.get_response(file, request.scope)

    return router


def render_text(template: str, language: Language, /, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(**language.template_globals, **values)


def render_page(template: str, language: Language, *, status: int = 200, **values: object) -> HTMLResponse:
    """A page whose scripts are given the language's catalogue."""
    return HTMLResponse(render_text(template, language, catalogue=language.for_scripts(), **values), status)


def qr_code(text: str) -> str:
    """A picture of the text's QR code, as a data URL."""
    return str(segno.make_qr(text, error="L").svg_data_uri(light="white", border=3, scale=6))
