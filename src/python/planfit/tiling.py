"""The commands of `planfit tiling`, for the puzzle of Prystawski et al. (2021)."""

from ._functions import Function, add_functions

__getattr__: Function
add_functions(globals(), "tiling")
