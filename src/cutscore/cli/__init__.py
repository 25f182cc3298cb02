"""The command line: a thin shell over the public calls, which it loads only once it has something to do."""

import logging
import signal
import sys

import typer

from cutscore.cli import analyze, batch, compose, demo, index, library, make, models, render, studio, suggest
from cutscore.cli.terminal import LiveStderr, printable
from cutscore.errors import CutscoreError, UsageError

app = typer.Typer(
    help="Turn raw footage into a finished music video, offline.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in make.make, suggest.suggest, compose.compose, analyze.analyze, index.index, render.render, demo.demo:
    app.command()(command)
app.command()(batch.batch)
app.add_typer(library.library, name="library")
app.command()(studio.studio)
app.add_typer(models.train, name="train")
app.add_typer(models.evaluate, name="evaluate")


def main() -> None:
    # A polite kill then unwinds as Ctrl-C does, and takes its draft files with it.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    logging.getLogger("cutscore").addHandler(LiveStderr())
    try:
        app(prog_name="cutscore")
    except CutscoreError as error:
        print(f"cutscore: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
