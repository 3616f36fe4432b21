import subprocess
from collections.abc import Callable
from pathlib import Path

import pandas
import pytest

import planfit

ROOT = Path(__file__).parents[2]
Command = Callable[[str], "subprocess.CompletedProcess[str]"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command() -> Command:
    """The program that `cargo test` built, which shares no process with the module."""
    program = ROOT / "target" / "debug" / "planfit"
    return lambda line: subprocess.run([program, *line.split()], capture_output=True, text=True)


@pytest.fixture(scope="session")
def trials() -> pandas.DataFrame:
    log = planfit.example()
    return log[log.participant.isin(["sim1", "sim2"])].groupby("participant").head(30).reset_index(drop=True)


@pytest.fixture(scope="session")
def fits(trials: pandas.DataFrame) -> planfit.Result:
    return planfit.fit(trials, effort="quick", seed=7)
