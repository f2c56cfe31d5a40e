"""Makes a web application of routes. The table's site, the phone's and the hall's are all made here."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from controller.web.serving.assets import mount_static
from controller.web.serving.visitors import Door

Handler = Callable[[Request, Any], Awaitable[Response]]


def application(
    door: Door, routers: Iterable[APIRouter], failures: Mapping[type[Exception], Handler] | None = None
) -> FastAPI:
    """`failures` gives the answer to each kind of error that the routes may raise."""
    app = FastAPI(openapi_url=None)
    handlers: dict[type[Exception], Handler] = {RequestValidationError: door.malformed, **(failures or {})}
    for error, handler in handlers.items():
        app.add_exception_handler(error, handler)
    for router in routers:
        app.include_router(router)
    mount_static(app)
    return app
