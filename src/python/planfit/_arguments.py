"""Turns Python values into the words of a command line, and into typed inputs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, Union

from ._columns import Column, columns_of, is_frame
from ._native import Position
from ._result import Result
from .errors import UsageError

if TYPE_CHECKING:
    import pandas


class PolarsFrame(Protocol):
    def write_csv(self) -> str: ...


Input = Union[str, os.PathLike[str], "pandas.DataFrame", PolarsFrame, Result]


def is_single(value: object) -> bool:
    return hasattr(value, "columns") or isinstance(value, (str, bytes)) or not isinstance(value, Iterable)


def named_input(name: str, value: Any) -> tuple[str, Any]:
    """A path, a table or a result, as the native module takes it. Messages call the last two by the `name`."""
    if isinstance(value, Result):
        return f"<{name}>", value._files
    if is_frame(value):
        return f"<{name}>", columns_of(value)
    if not isinstance(value, (str, os.PathLike)):
        raise UsageError(f"{name} cannot be a {type(value).__name__}; give a path or a data frame")
    return name, os.fsdecode(value)


def numbered(name: str, value: Any) -> list[tuple[str, Any]]:
    """The value, or each item of a list, with a name of its own."""
    return [(name, value)] if is_single(value) else [(f"{name} {at}", own) for at, own in enumerate(value, 1)]


class Arguments:
    """Collects the tables and results among the arguments of one call."""

    def __init__(self) -> None:
        self.in_memory: list[tuple[str, Any]] = []

    def columns(self) -> list[Column]:
        parts = [part for _, own in self.in_memory for part in (own.values() if isinstance(own, dict) else [own])]
        return [column for part in parts if isinstance(part, list) for column in part]

    def word(self, name: str, value: Any) -> str:
        if isinstance(value, Position):
            return value.board
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, Result) or hasattr(value, "columns") or not is_single(value):
            self.in_memory.append(named_input(name, value))
            return self.in_memory[-1][0]
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def words(self, name: str, value: Any, form: str = "") -> list[str]:
        """One for each item of a list or a dictionary. `form` is what the help calls the value."""
        if isinstance(value, Mapping):
            between = ":" if ":" in form else ","
            return [f"{key}={between.join(self.words(name, own))}" for key, own in value.items()]
        return [self.word(*own) for own in numbered(name, value)]
