"""Calibration by hand, at a table that reads real pictures."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from calibration.tracker import BoardTracker
from controller.feedback.view import Role
from controller.table.orders import ReportCamera
from tests.controller.web import served
from tests.vision.drawn import scene
from vision.frame import Frame
from vision.geometry import field_to_picture, transform
from vision.synthetic.camera import rectangle
from vision.synthetic.studio import Studio

STUDIO = Studio()
PICTURE = STUDIO.draw(scene(STUDIO))


@pytest.fixture
def table(serve, monkeypatch):
    monkeypatch.setattr(served, "SceneTracker", BoardTracker)
    return serve()


def show(table, picture=PICTURE):
    for _ in range(3):
        table.t += 3
        table.loop.offer(Frame(table.t, picture.copy()))
        table.loop.submit(ReportCamera(None), Role.DIRECTOR).result(served.LIMIT_S)


def post(table, *box):
    shares = transform(field_to_picture(STUDIO.corners), rectangle(*box)) / (1280, 720)
    return table.visitor().post("/camera/corners", json={"corners": shares.tolist()})


def test_corners_that_are_refused_leave_the_working_ones(table):
    show(table)
    working = table.table.profile
    answer = post(table, 0, 0, 0.5, 1)
    assert (answer.status_code, "not saved" in answer.json()["detail"]) == (422, True)
    show(table)
    assert (table.table.profile, table.table.observation.clear) == (working, True)


def test_corners_that_take_in_a_tray_are_moved_to_the_field(table):
    show(table)
    assert post(table, -0.11, 0, 1, 1).is_success
    show(table)
    assert table.table.profile.by_hand
    assert np.abs(np.subtract(table.table.profile.corners, STUDIO.corners)).max() < 12


def test_the_page_says_that_a_banner_hides_the_edge(table):
    show(table, cv2.rectangle(PICTURE.copy(), (200, 650), (1100, 720), (80, 45, 35), -1))
    assert "edge of the board is hidden" in table.visitor().get("/camera/finding").json()["words"]


def test_a_corner_that_is_nudged_is_saved(table, visit):
    show(table)
    page = visit(table.site.control_url)
    page.goto(table.site.watch_url.rstrip("/") + "/camera")
    expect(page.locator("#finding")).to_have_text("The board has been found.")
    page.get_by_label("Corner 1").press("ArrowRight")
    page.get_by_text("Use these corners").click()
    expect(page.get_by_text("The corners are saved.")).to_be_visible()
    show(table)
    assert table.table.profile.by_hand
