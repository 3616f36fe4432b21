"""Shows the notes, the warnings and the progress of one call."""

from __future__ import annotations

import inspect
import operator
import os
import sys
import warnings

from .errors import PlanfitWarning, UsageError

PACKAGE = os.path.dirname(__file__) + os.sep


class Listener:
    def __init__(self, *, seed: int = 1, threads: int | None = None, quiet: bool = False) -> None:
        self.seed, self.threads = operator.index(seed), operator.index(threads or 0)
        if not (0 <= self.seed < 2**64 and 0 <= self.threads <= 4096):
            raise UsageError("the seed must be from 0 to 2**64 - 1, and threads from 1 to 4096")
        self._quiet = quiet
        self._shown = ""
        self._warned: set[str] = set()

    def note(self, text: str) -> None:
        if not self._quiet:
            self.progress("")
            print(text, file=sys.stderr)

    def warn(self, text: str) -> None:
        if text in self._warned:
            return
        self._warned.add(text)
        self.progress("")
        # The warning names the user's own line.
        frame, level = inspect.currentframe(), 1
        while frame and frame.f_code.co_filename.startswith(PACKAGE):
            frame, level = frame.f_back, level + 1
        warnings.warn(text, PlanfitWarning, stacklevel=level)

    def progress(self, text: str) -> None:
        """Rewrites one line, in a notebook or on a terminal. An empty text clears it."""
        if text != self._shown and not self._quiet and ("ipykernel" in sys.modules or sys.stderr.isatty()):
            print(f"\r{text:{len(self._shown)}}", end="" if text else "\r", file=sys.stderr, flush=True)
            self._shown = text
