"""GNU Backgammon for tests that run on the table's own time."""

from concurrent.futures import wait

from controller.engine.engine import Engine

PATIENCE_S = 300
"""It runs at a low priority, so a busy machine slows it many times over."""


class PromptEngine(Engine):
    """Has each answer ready by the next frame, so that a test takes the same course on any machine."""

    def __init__(self, program):
        super().__init__(program, PATIENCE_S)

    def _later(self, answer):
        future = super()._later(answer)
        wait([future])
        return future
