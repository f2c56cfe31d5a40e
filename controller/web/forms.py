"""Reads what a page sends. An order arrives as itself: `do` names its class, and the other keys are its fields."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError
from pydantic.alias_generators import to_snake

from controller.rules import Terms
from controller.table.orders import NewMatch

T = TypeVar("T")
Message = dict[str, Any]
"""The JSON body of a request."""


class Form(BaseModel):
    """What a page sends that is no order, such as a password."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def by_name(*kinds: type[T]) -> dict[str, type[T]]:
    """Each kind of order under its `do`: `SetDice` is "set-dice"."""
    return {to_snake(kind.__name__).replace("_", "-"): kind for kind in kinds}


def read_order(message: Message, allowed: Mapping[str, type[T]]) -> T:
    """The order in a message. Raises RequestValidationError, which a page gets as status 422."""
    values = dict(message)
    if (kind := allowed.get(name := str(values.pop("do", "")))) is None:
        raise RequestValidationError([{"loc": ("do",), "msg": f"{name!r} is none of {', '.join(allowed)}"}])
    if kind is NewMatch:  # Its terms are sent among its other fields.
        values["terms"] = {term.name: values.pop(term.name) for term in fields(Terms) if term.name in values}
    try:
        order: T = _adapter(kind).validate_python(values, extra="forbid")
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    return order


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
