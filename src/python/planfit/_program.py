"""The `planfit` command."""

import os
import signal
import sys

from . import _native


def main() -> None:
    # Python would only take note of Ctrl-C, and wait for the run to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(os.path.abspath(sys.argv[0]), sys.argv[1:]))
