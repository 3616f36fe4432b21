"""Every public name of a release is still there, and still takes the calls that it took. Its runs still load."""

from __future__ import annotations

import inspect
from pathlib import Path
from typing import Any

import pandas
import pytest

import planfit

LISTS = sorted((Path(__file__).parents[1] / "release").glob("*/python.txt"))
RELEASED = [line for names in LISTS for line in names.read_text().splitlines() if not line.startswith("#")]


@pytest.fixture(scope="module")
def instances(trials: pandas.DataFrame) -> dict[str, Any]:
    """Of the classes whose attributes are set only when one is made."""
    return {"Model": planfit.Model(), "Likelihood": planfit.Likelihood(trials)}


def find(path: str, instances: dict[str, Any]) -> Any:
    first, *rest = path.split(".")
    found = instances[first] if rest and first in instances else getattr(planfit, first)
    for name in rest:
        found = getattr(found, name)
    return found


def check_calls(function: Any, released: str) -> None:
    """Raises a TypeError if a call that suits the `released` arguments is refused, or has another meaning."""
    signature = inspect.signature(function)
    signature = signature.replace(parameters=[own for own in signature.parameters.values() if own.name != "self"])
    arguments = released.replace(",", " ").split()
    positional = [own.rstrip("=") for own in arguments[: [*arguments, "*"].index("*")]]
    named = [own for own in arguments if own != "*"]
    required = {own: own for own in named if not own.endswith("=")}
    signature.bind(**required)
    signature.bind(**{own.rstrip("="): None for own in named})
    if list(signature.bind_partial(*positional).arguments) != positional:
        raise TypeError(f"the first arguments are no longer {positional}")
    if any(own.kind is own.VAR_KEYWORD for own in signature.parameters.values()):
        raise TypeError("the signature takes any keyword, so it does not tell which ones work")


def test_released_names_take_their_released_arguments(instances: dict[str, Any]) -> None:
    assert len(RELEASED) > 80
    broken = []
    for line in RELEASED:
        path, is_called, arguments = line.removesuffix(")").partition("(")
        try:
            found = find(path, instances)
            if is_called:
                check_calls(found, arguments)
        except (AttributeError, TypeError) as error:
            broken.append(f"{path}: {error}")
    assert not broken


@pytest.mark.parametrize(
    "released",
    ["trials, params, *, gone=", "params, trials", "trials, params=", "trials, params, seed="],
    ids=["keyword removed", "order changed", "now required", "no longer positional"],
)
def test_a_changed_signature_is_noticed(released: str) -> None:
    def today(trials: str, params: str, *, seed: int = 1, added: int = 0) -> None: ...

    check_calls(today, "trials, params, *, seed=")
    with pytest.raises(TypeError):
        check_calls(today, released)


def test_released_errors_are_caught_and_released_tuples_unpack_as_before() -> None:
    assert issubclass(planfit.InputError, planfit.PlanfitError)
    assert issubclass(planfit.UsageError, planfit.PlanfitError)
    assert issubclass(planfit.PlanfitError, ValueError)
    assert issubclass(planfit.PlanfitWarning, UserWarning)
    assert planfit.Estimate._fields == ("value", "se")
    assert planfit.Search._fields == ("move", "value", "iterations", "planning_depth", "tree")


def test_released_runs_load_with_every_column_and_row() -> None:
    runs = [run for names in LISTS for run in (names.parent / "runs").iterdir()]
    assert runs
    for run in runs:
        result = planfit.load(run)
        for file in run.glob("*.csv"):
            loaded, stored = getattr(result, file.stem), pandas.read_csv(file)
            assert set(loaded.columns) >= set(stored.columns), file
            assert len(loaded) == len(stored), file
