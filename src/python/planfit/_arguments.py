"""Turns Python values into the words of a command line, and tables into files in memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, Union

from ._native import Position
from ._result import Result
from .errors import UsageError

if TYPE_CHECKING:
    import pandas


class PolarsFrame(Protocol):
    def write_csv(self) -> str: ...


Input = Union[str, os.PathLike[str], "pandas.DataFrame", PolarsFrame, Result]
Inputs = Union[Input, Iterable[Input]]
Given = Union[str, float, os.PathLike[str], Position, Iterable[Union[str, float, os.PathLike[str]]]]
Named = Union[Mapping[str, Given], str, Iterable[str]]


def csv_of(frame: Any) -> str:
    if hasattr(frame, "write_csv"):
        return str(frame.write_csv())
    # An index with a name holds data, such as the participant.
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return str((frame.reset_index(levels) if levels else frame).to_csv(index=False))


def is_single(value: object) -> bool:
    is_frame = hasattr(value, "columns")
    return is_frame or isinstance(value, (str, bytes)) or not isinstance(value, Iterable)


class Lender:
    """Collects the tables and results among the arguments of one call."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def word(self, name: str, value: Any) -> str:
        """Messages call a table by the `name` of its argument."""
        if isinstance(value, Result):
            self.files.update({f"<{name}>/{file}": content for file, content in value._files.items()})
        elif hasattr(value, "write_csv") or hasattr(value, "to_csv"):
            self.files[f"<{name}>"] = csv_of(value).encode()
        elif isinstance(value, Position):
            return value.board
        elif isinstance(value, os.PathLike):
            return os.fsdecode(value)
        elif hasattr(value, "columns") or not is_single(value):
            raise UsageError(f"{name} cannot be a {type(value).__name__}; give a path or a data frame")
        else:
            return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
        return f"<{name}>"

    def words(self, name: str, value: Any, form: str = "") -> list[str]:
        """One for each item of a list or a dictionary. `form` is what the help calls the value."""
        if isinstance(value, Mapping):
            between = ":" if ":" in form else ","
            return [f"{key}={between.join(self.words(name, own))}" for key, own in value.items()]
        if is_single(value):
            return [self.word(name, value)]
        return [self.word(f"{name} {number}", own) for number, own in enumerate(value, 1)]
