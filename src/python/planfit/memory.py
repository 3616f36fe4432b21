"""The commands of `planfit memory`, for a test of memory for positions."""

from ._functions import Function, add_functions

__getattr__: Function
add_functions(globals(), "memory")
