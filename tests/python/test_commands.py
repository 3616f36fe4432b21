"""The functions that stand for commands."""

import subprocess
import sys
from pathlib import Path

import pandas
import polars
import pytest
from conftest import Command
from pandas.testing import assert_frame_equal

import planfit


def assert_equals_folder(result: planfit.Result, folder: str) -> None:
    assert sorted(result.tables) == sorted(file.stem for file in Path(folder).glob("*.csv"))
    for name in result.tables:
        written = pandas.read_csv(Path(folder, f"{name}.csv"))
        assert_frame_equal(getattr(result, name), written, check_dtype=False, rtol=1e-12, atol=0)


def test_a_fit_gives_the_numbers_of_the_command(
    trials: pandas.DataFrame, fits: planfit.Result, command: Command
) -> None:
    trials.to_csv("log.csv", index=False)
    assert command("fit log.csv --effort quick --seed 7 --out fits").returncode == 0
    assert_equals_folder(fits, "fits")
    assert_frame_equal(planfit.load("fits").params, fits.params)

    assert command("simulate log.csv --params fits --samples 20 --set lapse_rate=0.1 --out moves").returncode == 0
    assert_equals_folder(planfit.simulate(trials, params=fits, samples=20, set={"lapse_rate": 0.1}), "moves")


def test_the_side_tasks_give_the_numbers_of_the_command(command: Command) -> None:
    assert command("tiling generate --puzzles 3 --restricted 1 --seed 3 --out set").returncode == 0
    assert_equals_folder(planfit.tiling.generate(puzzles=3, restricted=1, seed=3), "set")
    assert command("sandbox generate --puzzles 1 --out boards").returncode == 0
    assert_equals_folder(planfit.sandbox.generate(puzzles=1), "boards")


def test_the_browser_task_is_a_function_and_a_group(command: Command) -> None:
    Path("short.toml").write_text('[bonus]\npuzzle = 0.5\n[[block]]\nkind = "puzzles"\ncount = 12\n')
    planfit.task("short.toml", out="ours")
    assert command("task short.toml --out theirs").returncode == 0
    assert Path("ours/index.html").read_bytes() == Path("theirs/index.html").read_bytes()
    planfit.task.simulate("short.toml", people=3, out="rehearsal")
    people = planfit.task.people("rehearsal/data")
    assert people.bonus.tolist() == (people.puzzles_solved / 2).tolist()
    assert planfit.task.bonus("rehearsal/data").bonus.astype(float).sum() == people.bonus.sum() > 0
    assert len(planfit.convert("rehearsal/data")) == people.trials.sum()


def test_only_out_and_save_write_a_folder(trials: pandas.DataFrame, fits: planfit.Result, command: Command) -> None:
    scores = planfit.loglik(trials, params=fits, repeats=1)
    assert not list(Path().iterdir())
    planfit.loglik(trials, params=fits, repeats=1, out="scores")
    assert_equals_folder(scores, "scores")

    fits.save("fits")
    assert command("report fits").returncode == 0
    assert planfit.load("fits").report == fits.report
    with pytest.raises(planfit.InputError, match="not empty"):
        scores.save("fits")


def test_every_kind_of_table_gives_one_result(trials: pandas.DataFrame) -> None:
    trials.to_csv("log.csv", index=False)
    expected = planfit.stats(trials)
    halves = [trials[:20], trials[20:]]
    for given in ["log.csv", Path("log.csv"), polars.read_csv("log.csv"), trials.set_index("participant"), halves]:
        assert_frame_equal(planfit.stats(given).summary, expected.summary)


def test_bad_input_raises_the_message_of_the_command(trials: pandas.DataFrame, command: Command) -> None:
    bad = trials.assign(move=trials.move.where(trials.index != 4, "z9"))
    bad.to_csv("bad.csv", index=False)
    with pytest.raises(planfit.InputError, match="line 6") as raised:
        planfit.fit("bad.csv")
    assert command("fit bad.csv").stderr.endswith(f"error: {raised.value}\n")
    with pytest.raises(planfit.InputError, match=r"<trials>, row 5.*z9"):
        planfit.fit(bad)
    with pytest.raises(planfit.UsageError, match="thorough"):
        planfit.fit(trials, effort="hard")
    with pytest.raises(planfit.UsageError, match="participant is empty"):
        planfit.fit(trials, participant=[])
    with pytest.raises(TypeError, match="efort"):
        planfit.fit(trials, efort="quick")


def test_a_result_shows_its_report_and_converts_to_arviz(fits: planfit.Result) -> None:
    assert "&lt;svg" in (fits._repr_html_() or "")
    posterior, draws = fits.to_arviz().posterior, fits.draws
    own = draws[(draws.participant == "sim2") & (draws[".chain"] == 2)]
    assert posterior["w_3"].sel(participant="sim2", chain=2).values.tolist() == own.w_3.tolist()


def test_an_edited_or_unfinished_folder_does_not_load(fits: planfit.Result) -> None:
    fits.save("fits")
    assert_frame_equal(planfit.load("fits").params, fits.params)
    fits.params.assign(w_3=fits.params.w_3 + 0.01).to_csv("fits/params.csv", index=False)
    with pytest.raises(planfit.InputError, match="line 2: this row was edited"):
        planfit.load("fits")
    record = Path("fits/run.json")
    record.write_text(record.read_text().replace('"finished": true', '"finished": false'))
    with pytest.raises(planfit.InputError, match="not finished"):
        planfit.load("fits")


def test_a_cross_validation_in_memory_knows_its_trials(trials: pandas.DataFrame) -> None:
    log = trials.assign(fold=1 + trials.index // 2 % 2)
    compared = planfit.crossval(log, model="no-tree", effort="quick")
    assert len(planfit.ceiling(log, params=compared, epochs=1).trials) == len(log)
    with pytest.raises(planfit.InputError, match="whose fold is"):
        planfit.ceiling(log.assign(fold=3 - log.fold), params=compared)


def test_the_package_brings_the_command(command: Command) -> None:
    program = [sys.executable, "-c", "from planfit._program import main; main()"]
    assert subprocess.check_output([*program, "example"], text=True) == command("example").stdout
    assert subprocess.run([*program, "fit", "missing.csv"], capture_output=True).returncode == 1


def test_a_result_keeps_the_warnings_about_its_input(trials: pandas.DataFrame) -> None:
    bad = trials.assign(move=trials.move.where(trials.index != 4, "z9"))
    with pytest.warns(planfit.PlanfitWarning):
        result = planfit.stats(bad, skip_invalid=True)
    result.save("run")
    for own in (result, planfit.load("run")):
        assert "skipped <trials>, row 5" in own.input_warnings.warning[0]
        assert "row 5" in (own.report or "")


def test_a_trends_figure_follows_the_order_of_a_categorical() -> None:
    doses = pandas.Categorical(["none", "low", "high"] * 2, ["none", "low", "high"])
    table = pandas.DataFrame({"participant": list("abcdef"), "dose": doses, "y": [1, 2, 4, 2, 4, 5]})
    result = planfit.trend(table, metric="y", against="dose")
    assert result.coefficients.term.tolist() == ["intercept", "dose=low", "dose=high"]
    places = [(result.report or "").index(f">{dose}<") for dose in doses.categories]
    assert places == sorted(places)
