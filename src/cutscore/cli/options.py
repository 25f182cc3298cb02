"""Options that several commands share. Paths stay strings, for the jobs to check and report on."""

from typing import Annotated

import typer

Output = Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an output that already exists.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON value.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Each number gives another result, the same each time.")]
Length = Annotated[float | None, typer.Option(metavar="SECONDS", help="How long the video is to be.")]
Matcher = Annotated[str | None, typer.Option(metavar="FOLDER", help="Use a matcher from `cutscore train matcher`.")]
MUSIC = typer.Option(metavar="PATH", help="A song or a folder of songs. Repeat it for more.")
