"""Where the command starts, as `cutscore` or as `python -m cutscore`."""

import sys

if __name__ == "__main__" and not sys.flags.safe_path:
    del sys.path[0]  # The working folder, where a user's file may be named like a module.

from cutscore.core.ending import end_on_signals
from cutscore.core.imports import slow_imports


def main() -> None:
    end_on_signals()  # Before the slow imports, in which Ctrl-C would print a traceback.
    with slow_imports():
        from cutscore import cli
    cli.main()


if __name__ == "__main__":
    main()
