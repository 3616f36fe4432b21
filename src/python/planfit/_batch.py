"""The small calls, with arrays in and out.

A vector holds a model's values in the order of `Model.parameters`. A dictionary, or the rows of a data frame
such as `fits.params`, give them by name. One vector or position gives one answer, and several give an array.
"""

from __future__ import annotations

import difflib
import itertools
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Union

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Input, PolarsFrame, named_input, numbered
from ._listener import Listener
from ._native import Position
from .errors import InputError

if TYPE_CHECKING:
    import pandas

Array = NDArray[numpy.float64]
Vectors = Union[ArrayLike, Mapping[str, Any], "pandas.DataFrame", PolarsFrame]
Positions = Union[Position, str, Iterable[Union[Position, str]], "pandas.DataFrame", PolarsFrame]
KEYS = ("model", "participant", "session", "fold")
BESIDE_A_VALUE = ("_lo", "_hi", "_se", "_shrinkage")


class Estimate(NamedTuple):
    """A result of sampling, and its Monte Carlo standard error."""

    value: Array
    se: Array


class Search(NamedTuple):
    """One search. Its `value` is for the player to move.

    The `tree` has a row for each node that was expanded, in order, from the root. A row gives the row of the
    `parent`, the `move` from there, and the number of `children` that were not pruned.
    """

    move: str
    value: float
    iterations: int
    planning_depth: int
    tree: pandas.DataFrame


def _listed(positions: Any) -> list[Position]:
    if hasattr(positions, "columns"):
        found = _native.positions(named_input("positions", positions), Listener(quiet=True))
        if len(found) != len(positions):
            raise InputError("some rows of the positions hold no trial, as an empty one does; remove them")
        return found
    each = [positions] if isinstance(positions, (str, Position)) else positions
    return [own if isinstance(own, Position) else Position(own) for own in each]


def _on_boards(given: Positions, ask: Any) -> Array:
    positions = _listed(given)
    shapes = {own.shape for own in positions}
    if len(shapes) != 1:
        raise InputError("give at least one position, and all on boards of one size")
    boards = numpy.array(ask(positions), dtype=numpy.float64).reshape(-1, *shapes.pop())
    return boards[0] if isinstance(given, (str, Position)) else boards


def _estimate(pairs: list[list[float]], vectors: Array) -> Estimate:
    return Estimate(*numpy.array(pairs).T.reshape(2, *vectors.shape[:-1]))


class Model:
    """A model of how moves are chosen: a name from `planfit.models()`, or a model file."""

    name: str
    parameters: list[str]
    """The names of a vector's values."""
    bounds: Array
    """A row for each parameter, with the lowest and the highest value that a fit may reach."""
    typical: Array
    """The vector of the prior's medians."""

    def __init__(self, name: str | os.PathLike[str] = "main") -> None:
        self.name = os.fspath(name)
        self._inner = _native.Model(self.name)
        rows = self._inner.parameters()
        self.parameters = [row[0] for row in rows]
        self.bounds = numpy.array([row[1:3] for row in rows]).reshape(-1, 2)
        self.typical = numpy.array([row[3] for row in rows])

    def __repr__(self) -> str:
        return f"Model({self.name!r})"

    def __reduce__(self) -> tuple[type[Model], tuple[str]]:
        return Model, (self.name,)

    def _check_names(self, given: Any, names: list[Any]) -> None:
        """A row of a result has keys and other results too, so there only what looks like a parameter counts."""
        import pandas

        own = self._inner.name()
        if "model" in names and (others := {str(name).lower() for name in numpy.ravel(given["model"])} - {own}):
            cause = f"these are values of the model {', '.join(sorted(others))}, not of {own}"
            raise InputError(f"{cause}; use that model, or only the rows of {own}")
        is_row = "model" in names or not isinstance(given, Mapping)
        for name in (name for name in names if name not in (*self.parameters, *KEYS)):
            alike = difflib.get_close_matches(str(name).lower(), self.parameters, n=1, cutoff=0.8)
            is_parameter = alike or str(name).startswith("w_") or name in _native.Model.all_parameters()
            is_other = str(name).endswith(BESIDE_A_VALUE) or not is_parameter
            if not (is_row and (is_other or pandas.isna(numpy.ravel(given[name])).all())):
                raise InputError(f"the model {own} has no parameter {name!r}; it has {', '.join(self.parameters)}")
        if missing := [name for name in self.parameters if name not in names]:
            raise InputError(f"there is no value for {', '.join(missing)}")

    def _vectors(self, given: Any) -> Array:
        names = given.columns if hasattr(given, "columns") else given.keys() if hasattr(given, "keys") else None
        if names is not None:
            self._check_names(given, list(names))
            given = numpy.stack(numpy.broadcast_arrays(*(given[name] for name in self.parameters)), axis=-1)
        vectors = numpy.asarray(given, dtype=numpy.float64)
        if vectors.ndim not in (1, 2) or vectors.shape[-1] != len(self.parameters):
            wanted = f"{len(self.parameters)} values ({', '.join(self.parameters)})"
            raise InputError(f"a vector of {self.name} has {wanted}, but the shape given is {vectors.shape}")
        return vectors

    def _vector(self, given: Vectors) -> list[float]:
        vectors = _rows(self._vectors(given))
        if len(vectors) != 1:
            raise InputError(f"this takes one vector, not {len(vectors)}")
        return vectors[0]

    def move_probabilities(
        self, positions: Positions, vector: Vectors, *, searches: int = 1000, seed: int = 1, threads: int | None = None
    ) -> Array:
        """The probability of each square, with lapses. Each position gives an array like its board, top row first."""
        values, listener = self._vector(vector), Listener(seed=seed, threads=threads)
        return _on_boards(positions, lambda each: self._inner.move_probabilities(each, values, searches, listener))

    def search(self, position: Position | str, vector: Vectors, *, seed: int = 1) -> Search:
        """One search with its tree, without the chance of a lapse."""
        import pandas

        *found, nodes = self._inner.search(_listed(position)[0], self._vector(vector), Listener(seed=seed, threads=1))
        tree = pandas.DataFrame(nodes, columns=["parent", "move", "children"]).astype({"parent": "Int64"})
        return Search._make([*found, tree])

    def planning_depth(
        self,
        vectors: Vectors,
        positions: Positions | None = None,
        *,
        searches: int = 2000,
        seed: int = 1,
        threads: int | None = None,
    ) -> Estimate:
        """The mean planning depth of each vector; by default on the built-in probes of the 4 by 9 board."""
        values, probes = self._vectors(vectors), None if positions is None else _listed(positions)
        return _estimate(
            self._inner.depths(_rows(values), probes, searches, Listener(seed=seed, threads=threads)), values
        )


def _rows(vectors: Array) -> list[list[float]]:
    rows: list[list[float]] = numpy.atleast_2d(vectors).tolist()
    return rows


class Likelihood:
    """The log-likelihood of all the moves in `trials`, in nats, as a function of one vector for them all.

    `emulator` is a file or a result of `planfit.emulate`, in place of the built-in or tuned one.
    """

    model: Model
    moves: int
    """How many there are."""

    def __init__(
        self,
        trials: Input,
        model: Model | str | os.PathLike[str] = "main",
        *,
        emulator: Input | None = None,
        threads: int | None = None,
    ) -> None:
        self.model = model if isinstance(model, Model) else Model(model)
        self._threads, self._seeds = threads, itertools.count(1)
        log, listener = named_input("trials", trials), Listener(quiet=True)
        emulators = [] if emulator is None else [named_input(*own) for own in numbered("emulator", emulator)]
        self._inner = _native.Likelihood(log, self.model._inner, emulators, listener)
        self.moves = self._inner.moves()

    def sampled(self, vectors: Vectors, *, repeats: int = 10, seed: int | None = None) -> Estimate:
        """Without bias, by inverse binomial sampling of real searches.

        Without a `seed`, the calls take the seeds 1, 2, 3 and so on, so that an optimiser gets fresh noise.
        """
        values = self.model._vectors(vectors)
        listener = Listener(seed=next(self._seeds) if seed is None else seed, threads=self._threads)
        return _estimate(self._inner.sampled(_rows(values), repeats, listener), values)

    def emulated(self, vectors: Vectors) -> Array:
        """Fast and without noise, but approximate. Report only sampled values. The first call takes longest."""
        values = self.model._vectors(vectors)
        found = numpy.array(self._inner.emulated(_rows(values), Listener(threads=self._threads)))
        return found[0] if values.ndim == 1 else found


def move_values(positions: Positions, *, nodes: int | None = None, threads: int | None = None) -> Array:
    """The exact value of each square for the player to move: 1 wins, 0 draws and -1 loses.

    Each position gives an array like its board. It is NaN where there is a piece, or where the solver's `nodes`
    did not prove the value.
    """
    return _on_boards(positions, lambda each: _native.move_values(each, nodes, Listener(threads=threads)))


def win_in(positions: Positions, *, threads: int | None = None) -> Array:
    """In how many of the mover's own moves each square wins by a forcing line, from 1 to 7.

    Each position gives an array like its board. It is NaN where the move has no such line.
    """
    return _on_boards(positions, lambda each: _native.forcing_lines(each, True, Listener(threads=threads)))


def loss_in(positions: Positions, *, threads: int | None = None) -> Array:
    """As `win_in`, for the forcing line that the opponent has after each move."""
    return _on_boards(positions, lambda each: _native.forcing_lines(each, False, Listener(threads=threads)))
