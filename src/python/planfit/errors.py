"""What planfit raises. The messages are the command's, so they write `some_flag` as `--some-flag`."""


class PlanfitError(ValueError):
    """The base of planfit's errors."""


class InputError(PlanfitError):
    """Bad input, or a run that failed. The command exits with status 1."""


class UsageError(PlanfitError):
    """An argument of the wrong form, or arguments that exclude each other. The command exits with status 2."""


class PlanfitWarning(UserWarning):
    """A reason to doubt the input or a result."""
