"""Choosing a table: a real one with a phone or a webcam, the simulator, or none."""

import threading
from typing import Literal

from fastapi import APIRouter, HTTPException, Request, Response

from controller.feedback.view import Trouble
from controller.web.forms import Form
from controller.web.home.cameras import possible_cameras, preview
from controller.web.house import CannotStart, House, NoCamera, Wish
from controller.web.serving.assets import qr_code
from controller.web.serving.visitors import Door

_WISHES: dict[str, Wish] = {"phone": "phone", "simulator": NoCamera.SIMULATOR, "none": NoCamera.NO_TABLE}


class Choice(Form):
    table: Literal["phone", "simulator", "none"] | int
    """A number is a camera's place on the page. A page can name no other source, such as a file or an address."""


def choosing_routes(house: House, door: Door) -> APIRouter:
    router = APIRouter(prefix="/play")
    cameras: list[str] = []
    one_at_a_time = threading.Lock()

    def real_table_runs() -> bool:
        return bool(house.table and not house.table.simulated)

    def camera_at(request: Request, place: int) -> str:
        if not 0 <= place < len(cameras):
            raise HTTPException(404, door.language(request).gettext("The camera gives no picture."))
        return cameras[place]

    @router.get("")
    def page(request: Request, token: str | None = None) -> Response:
        if token is not None:
            return door.redeem(request, token, "/play")
        link = house.table and house.table.phone_link
        if door.admits(request, door.keeper) and house.switch and not real_table_runs():
            cameras[:] = possible_cameras(house.settings.camera)
        return door.page(
            request,
            "play.html",
            door.keeper,
            can_switch=house.switch is not None,
            running=real_table_runs(),
            cameras=len(cameras),
            phone_link=link,
            phone_code=link and qr_code(link),
        )

    @router.get("/cameras/{place}.jpg")
    def picture(request: Request, place: int) -> Response:
        door.require(request, door.keeper)
        with one_at_a_time:
            taken = None if real_table_runs() else preview(house.settings.camera, camera_at(request, place))
        return Response(taken, 200 if taken else 204, {"Cache-Control": "no-store"}, "image/jpeg")

    @router.get("/sees")
    def sees(request: Request) -> bool:
        """True if the table's camera sends pictures."""
        door.require(request, door.keeper)
        loop = house.table and house.table.loop
        return bool(loop and loop.table.frame and Trouble.CAMERA_DEAD not in loop.snapshot.view().troubles)

    @router.post("")
    def choose(request: Request, choice: Choice) -> None:
        door.require(request, door.keeper)
        _ = door.language(request).gettext
        if house.switch is None:
            raise HTTPException(409, _("To choose a table here, start gammoneye with `gammoneye open`."))
        wish = camera_at(request, choice.table) if isinstance(choice.table, int) else _WISHES[choice.table]
        try:
            with one_at_a_time:
                house.switch(wish).result()
        except CannotStart as error:
            raise HTTPException(409, _(error.args[0])) from None

    return router
