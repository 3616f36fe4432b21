"""The commands of `planfit turing`, for a Turing test of the model."""

from ._functions import Function, add_functions

__getattr__: Function
add_functions(globals(), "turing")
