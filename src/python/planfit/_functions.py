"""Makes a function of each command. The flags, their checks and their help are the command line's own."""

from __future__ import annotations

import inspect
import keyword
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from . import _native
from ._arguments import Arguments
from ._columns import Column, as_text, frame_of, typed_like
from ._listener import Listener
from ._native import Position
from ._result import Result
from .errors import UsageError

Function = Callable[[str], Callable[..., Any]]
OWN_HELP = {"out": "A folder for the results, in which the same call resumes. By default nothing is written"}


class Flag(NamedTuple):
    name: str
    is_positional: bool
    is_required: bool
    repeats: bool
    form: str
    """What the help calls its value; empty for a switch."""
    choices: list[str]
    default: str | None
    help: str

    @property
    def keyword(self) -> str:
        return self.name.replace("-", "_") + "_" * keyword.iskeyword(self.name)

    def parameter(self) -> inspect.Parameter:
        kinds = inspect.Parameter
        default: object = int(self.default) if (self.default or "").isdigit() and self.default else self.default
        if self.is_required:
            default = kinds.empty
        elif not self.form:
            default = False
        kind = kinds.POSITIONAL_OR_KEYWORD if self.is_positional else kinds.KEYWORD_ONLY
        return inspect.Parameter(self.keyword, kind, default=default)

    def described(self) -> str:
        kind = " or ".join(map(repr, self.choices)) or self.form or "bool"
        return f"{self.keyword} : {kind}\n    {self.help if self.default else OWN_HELP.get(self.name, self.help)}"


class Command(NamedTuple):
    words: tuple[str, ...]
    about: str
    flags: list[Flag]

    def line(self, given: dict[str, Any], arguments: Arguments) -> list[str]:
        options, positionals = [], []
        for flag in self.flags:
            value = given.get(flag.keyword)
            if value is None:
                continue
            if not flag.form:
                if value not in (True, False):
                    raise UsageError(f"{flag.keyword} must be True or False, not {value!r}")
                options += [f"--{flag.name}"] * bool(value)
                continue
            words = arguments.words(flag.keyword, value, flag.form)
            if not words and flag.name in ("participant", "only"):
                raise UsageError(f"{flag.keyword} is empty; leave it out to use all")
            if flag.is_positional:
                positionals += words
            else:
                options += [f"--{flag.name}={word}" for word in (words if flag.repeats else [",".join(words)])]
        return [*self.words, *options, *["--"] * bool(positionals), *positionals]

    def run(self, given: dict[str, Any]) -> Any:
        board, arguments = given.get("board"), Arguments()
        if isinstance(board, Position):
            last = [own or "" for own in board.last] if any(board.last) else None
            given = {"k": board.k, "to_move": board.to_move, "last": last, **given}
        words = self.line(given, arguments)
        output = _native.call(words, arguments.in_memory, Listener(quiet=bool(given.get("quiet"))))
        roles = given["columns"] if isinstance(given.get("columns"), Mapping) else {}
        inputs = arguments.columns()
        inputs += [own._replace(name=role) for role, name in roles.items() for own in inputs if own.name == name]
        parts: dict[str, Any] = {
            file: part if isinstance(part, bytes) else [typed_like(Column(**own), inputs) for own in part]
            for file, part in output["parts"].items()
        }
        if str(given.get("to")).startswith(("lab", "params-")):
            table = frame_of([as_text(own) for own in parts[_native.PRINTED_TABLE]])
            return table.set_axis(range(table.shape[1]), axis="columns")
        result = Result(parts, output["printed"])
        # A command that prints one table and does nothing else gives that table.
        return getattr(result, result.tables[0]) if _native.PRINTED_TABLE in parts else result

    def function(self) -> Callable[..., Any]:
        signature = inspect.Signature([flag.parameter() for flag in self.flags])

        def function(*arguments: Any, **keywords: Any) -> Any:
            return self.run(signature.bind(*arguments, **keywords).arguments)

        flags = "\n".join(flag.described() for flag in self.flags)
        function.__doc__ = f"{self.about}\n\nParameters\n----------\n{flags}"
        function.__name__ = function.__qualname__ = self.words[-1]
        function.__module__ = ".".join(["planfit", *self.words[:-1]])
        function.__dict__["__signature__"] = signature
        return function


COMMANDS = [
    Command(tuple(words), about, sorted((Flag(**own) for own in flags), key=lambda flag: not flag.is_positional))
    for words, about, flags in _native.commands()
]


def add_functions(module: dict[str, Any], *group: str) -> None:
    """Those of the commands whose names begin with these words."""
    module.update({own.words[-1]: own.function() for own in COMMANDS if own.words[:-1] == group})
