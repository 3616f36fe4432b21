"""The commands of `planfit tiling`, for the puzzle of Prystawski et al. (2021)."""

from . import _functions

globals().update(_functions.functions("tiling"))
