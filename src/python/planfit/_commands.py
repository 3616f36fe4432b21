"""The commands that are in no group."""

from . import _functions

globals().update(_functions.functions())
