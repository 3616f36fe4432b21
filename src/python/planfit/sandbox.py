"""The commands of `planfit sandbox`, for the k-in-a-row puzzles of Amir, Tyomkin and Hart (2022)."""

from . import _functions

globals().update(_functions.functions("sandbox"))
