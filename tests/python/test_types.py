"""Data frames keep their types on the way in and out, and results serve as inputs."""

import pickle
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import pandas
import polars
import pytest
from conftest import Command
from pandas.testing import assert_frame_equal

import planfit

# Their order is neither that of the numbers nor that of the alphabet.
DOSES = [20, 5, 10]


def with_doses(trials: pandas.DataFrame) -> pandas.DataFrame:
    return trials.assign(dose=pandas.Categorical(numpy.resize(DOSES, len(trials)), [*DOSES, 40], ordered=True))


def scores(dose: Any) -> pandas.DataFrame:
    """The mean score is 1 at dose 20, 4 at dose 5, and 2 at dose 10."""
    values = [0.9, 4.2, 2.0, 1.1, 3.8, 2.3, 1.0, 4.0, 1.7]
    return pandas.DataFrame({"participant": numpy.repeat(["a", "b", "c"], 3), "dose": dose, "score": values})


@pytest.mark.parametrize(
    "ids",
    [["1.10", "2.50"], ["1.0", "2.0"], ["12", "3"], [12, -3], ["007", "7"], ["+49", "=1+1"], ["é, 'x'", "true"]],
)
def test_ids_come_back_as_they_went_in(trials: pandas.DataFrame, ids: list[Any]) -> None:
    renamed = trials.assign(participant=trials.participant.map(dict(zip(["sim1", "sim2"], ids))))
    assert planfit.stats(renamed).units.participant.unique().tolist() == ids
    as_polars = polars.DataFrame({name: renamed[name].tolist() for name in ["participant", "board", "move"]})
    assert planfit.stats(as_polars).units.participant.unique().tolist() == ids


def test_an_id_with_a_point_stays_text_in_a_fit_and_in_its_folder(trials: pandas.DataFrame) -> None:
    fits = planfit.fit(trials.head(10).assign(participant="1.10"), model="no-tree", effort="quick")
    fits.save("fits")
    assert fits.params.participant.tolist() == planfit.load("fits").params.participant.tolist() == ["1.10"]


def test_an_id_that_a_float_has_rounded_is_refused(trials: pandas.DataFrame) -> None:
    with pytest.raises(planfit.InputError, match="rounded"):
        planfit.stats(trials.assign(participant=float(123456789012345678)))


def test_keys_keep_their_types_from_result_to_result(trials: pandas.DataFrame) -> None:
    log = with_doses(trials).assign(late=trials.index % 2 == 0)
    fits = planfit.fit(log, by=["participant", "dose"], model="no-tree", effort="quick")
    fits = pickle.loads(pickle.dumps(fits))
    assert fits.params.dose.dtype == log.dose.dtype
    assert (fits.params.n_trials.dtype, fits.params.nll.dtype) == ("int64", "float64")
    terms = planfit.trend(fits, against="dose", metric="w_3").coefficients.term
    assert terms.tolist() == ["intercept", "dose=5", "dose=10"]
    scored = planfit.loglik(log, params=fits, repeats=1).trials
    assert_frame_equal(scored[["dose", "late"]], log[["dose", "late"]])


def test_trend_compares_the_levels_of_a_categorical_with_its_first() -> None:
    def estimates(table: Any) -> dict[str, float]:
        found = planfit.trend(table, against="dose", metric="score").coefficients
        return dict(zip(found.term, found.estimate))

    wanted = {"intercept": 1, "dose=5": 3, "dose=10": 1}
    assert estimates(scores(pandas.Categorical(DOSES * 3, DOSES, ordered=True))) == pytest.approx(wanted)
    assert list(estimates(scores(pandas.Categorical(DOSES * 3)))) == ["intercept", "dose=10", "dose=20"]
    assert list(estimates(scores(DOSES * 3))) == ["intercept", "dose"]
    texts = polars.DataFrame(scores([str(dose) for dose in DOSES] * 3).to_dict("list"))
    assert estimates(texts.cast({"dose": polars.Enum([str(dose) for dose in DOSES])})) == pytest.approx(wanted)


def test_effects_codes_the_categoricals_of_the_log_and_of_the_covariates(trials: pandas.DataFrame) -> None:
    log = with_doses(trials).assign(participant=numpy.repeat(list("abcdef"), 10))
    group = pandas.Categorical(["young", "old"] * 3, ["young", "old"], ordered=True)
    people = pandas.DataFrame({"participant": list("abcdef"), "group": group})
    formula = "w_3 ~ dose + group + (1 | participant)"
    found = planfit.effects(log, formula=formula, covariates=people, model="no-tree", effort="quick").effects
    assert found[found.parameter == "w_3"].term.tolist() == ["intercept", "dose=5", "dose=10", "group=old"]


def test_ceiling_takes_a_cross_validation_as_it_takes_its_folder(trials: pandas.DataFrame) -> None:
    log = trials[["participant", "board", "move"]]
    compared = planfit.crossval(log, model="no-tree", folds=2, effort="quick", out="cv")
    of_result, of_folder = (planfit.ceiling(log, params=given, epochs=1) for given in (compared, "cv"))
    assert_frame_equal(of_result.summary, of_folder.summary)
    with pytest.raises(planfit.InputError, match=r"<params>: it has no params\.csv"):
        planfit.ceiling(log, params=planfit.stats(log))


def test_a_saved_result_has_the_bytes_of_the_commands_tables(trials: pandas.DataFrame, command: Command) -> None:
    log = trials.assign(participant=trials.participant.map({"sim1": "=a", "sim2": "007"}))
    log.to_csv("log.csv", index=False)
    assert command("stats log.csv --out theirs").returncode == 0
    planfit.stats(log).save("ours")
    tables = list(Path("theirs").glob("*.csv"))
    assert tables and all(file.read_bytes() == Path("ours", file.name).read_bytes() for file in tables)


def test_a_frame_of_the_labs_rows_is_read_without_a_header(trials: pandas.DataFrame) -> None:
    rows = planfit.convert(trials, to="lab")
    assert list(rows.columns) == list(range(rows.shape[1]))
    assert planfit.convert(rows)[["board", "move"]].equals(trials[["board", "move"]])


DOUBTFUL: dict[str, Callable[[pandas.DataFrame], object]] = {
    "too few moves": lambda trials: planfit.fit(trials.head(4), effort="quick", model="no-tree"),
    "look alike": lambda _: planfit.trend(scores(DOSES * 3).replace({"b": "A"}), against="dose", metric="score"),
}


@pytest.mark.parametrize("doubt", DOUBTFUL)
def test_a_doubt_is_one_warning_at_the_line_of_the_call(trials: pandas.DataFrame, doubt: str) -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        DOUBTFUL[doubt](trials)
    found = [(own.category, own.filename) for own in caught if doubt in str(own.message).lower()]
    assert found == [(planfit.PlanfitWarning, __file__)]
