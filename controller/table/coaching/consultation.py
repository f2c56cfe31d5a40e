"""Asks the engine without ever waiting for it."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar, cast

from controller.engine.errors import EngineError, EngineMissing
from controller.match.orders import Objection, Refused

Answer = TypeVar("Answer")


class Unanswered(Exception):
    """The engine is still thinking. Ask again on the next round."""


class Consultation:
    """One question at a time, which may be repeated on every round until its answer is there."""

    def __init__(self) -> None:
        self._question: Hashable = None
        self._future: Future[Any] = Future()

    def answer(self, ask: Callable[..., Future[Answer]], *about: Hashable) -> Answer:
        """The engine's answer to `ask(*about)`.

        Raises `Unanswered` until it has come, and `Refused` if the engine failed, after which the question is put
        afresh.
        """
        if (ask, about) != self._question:
            self._future.cancel()
            self._question, self._future = (ask, about), ask(*about)
        if not self._future.done():
            raise Unanswered
        try:
            return cast(Answer, self._future.result())
        except EngineError as error:
            self._question = None
            raise Refused(
                Objection.ENGINE_MISSING if isinstance(error, EngineMissing) else Objection.ENGINE_FAILED
            ) from None
