from typing import Annotated

import typer

import cutscore
from cutscore.cli.options import Json
from cutscore.cli.terminal import print_json, progress_bars, say


def index(paths: Annotated[list[str], typer.Argument(help="Songs, or folders of them.")], json: Json = False) -> None:
    """Add songs to the library ahead of time."""
    with progress_bars() as progress:
        report = cutscore.index(paths, progress=progress)
    if json:
        print_json(report)
    else:
        say(f"{len(report.added)} added, {len(report.unchanged)} already there, {len(report.skipped)} skipped.")
