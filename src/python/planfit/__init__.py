"""Fit models of human planning to game logs.

Each command of planfit is a function, with its flags as keyword arguments:

    fits = planfit.fit(planfit.example(), effort="quick")
    fits.metrics

`Position`, `Model`, `Likelihood`, `move_values`, `win_in` and `loss_in` answer smaller questions, for analyses of
your own.
"""

from . import _native, memory, sandbox, tiling, turing
from ._batch import Estimate, Likelihood, Model, Search, loss_in, move_values, win_in
from ._functions import Function, add_functions
from ._native import Position
from ._result import Result, load
from .errors import InputError, PlanfitError, PlanfitWarning, UsageError

__version__ = _native.VERSION
# This tells a type checker of the functions that are made here.
__getattr__: Function
add_functions(globals())
# `task` is both a command and a group of them.
add_functions(vars(globals()["task"]), "task")
