"""The `tintype` command."""

import os
import signal
import sys

from . import _core


def main() -> None:
    """Run the command, with the signals that a program of its own would start with."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    name = "tintype" if sys.argv[0].endswith("__main__.py") else sys.argv[0]
    sys.exit(_core.run_program([os.fsencode(word) for word in [name, *sys.argv[1:]]]))


if __name__ == "__main__":
    main()
