"""The commands of `planfit sandbox`, for the k-in-a-row puzzles of Amir, Tyomkin and Hart (2022)."""

from ._functions import Function, add_functions

__getattr__: Function
add_functions(globals(), "sandbox")
