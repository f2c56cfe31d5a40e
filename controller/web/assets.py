"""The templates, scripts and styles that ship with the package."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from controller.feedback.language import Language

_FOLDER = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def mount_static(app: FastAPI) -> None:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and modules then do not load.
    app.mount("/static", StaticFiles(directory=_FOLDER / "static"))


def render_page(template: str, language: Language, *, status: int = 200, **values: object) -> HTMLResponse:
    page = _TEMPLATES.get_template(template)
    return HTMLResponse(page.render(**language.template_globals, catalogue=language.for_scripts(), **values), status)
