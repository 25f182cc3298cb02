"""The command line: a thin shell over the public calls, which it loads only once it has something to do."""

import sys

import click

from cutscore.cli import lab, library, taste, videos
from cutscore.cli.stray_paths import with_patterns_attached
from cutscore.cli.terminal import LiveStderr, printable, standard_output
from cutscore.core import CutscoreError, UsageError, log
from cutscore.core.ending import end_on_signals


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """The commands as they were given, with `make` first, and not by name."""
        return list(self.commands)


app = _InOrder(
    "cutscore",
    [*videos.COMMANDS, *library.COMMANDS, *taste.COMMANDS, *lab.COMMANDS],
    help="Turn raw footage into a finished music video, offline.",
    context_settings={"help_option_names": ["-h", "--help"]},
)
click.version_option(package_name="cutscore", message="cutscore %(version)s")(app)


def main() -> None:
    end_on_signals()
    if sys.platform == "win32":
        sys.argv[:] = with_patterns_attached(sys.argv)
    log.addHandler(LiveStderr())
    try:
        with standard_output():
            app(prog_name="cutscore")
    except (CutscoreError, OSError) as error:
        print(f"cutscore: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
