"""The templates, scripts and styles that ship with the package."""

import mimetypes
from pathlib import Path
from typing import Any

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


def render_page(template: str, language: Language, *, status: int = 200, **values: object) -> HTMLResponse:
    page = _TEMPLATES.get_template(template)
    return HTMLResponse(page.render(**language.template_globals, catalogue=language.for_scripts(), **values), status)
