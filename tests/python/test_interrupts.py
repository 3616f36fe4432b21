"""Long calls leave the interpreter free. Each of these would take hours if Ctrl-C were lost."""

import signal
import threading
from collections.abc import Callable

import pandas
import pytest

import planfit

MAIN = planfit.Model()
ENDLESS: dict[str, Callable[[pandas.DataFrame], object]] = {
    "command": lambda trials: planfit.recover(trials, people=5000, effort="quick"),
    "batch": lambda _: MAIN.move_probabilities(planfit.Position(), MAIN.typical, searches=10**10),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_another_thread_runs_and_can_interrupt(trials: pandas.DataFrame, name: str) -> None:
    # A job that a script starts in the background would ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[name](trials)
    assert set(planfit.stats(trials).units.participant) == {"sim1", "sim2"}
