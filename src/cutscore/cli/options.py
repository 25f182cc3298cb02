"""Options that several commands share. Paths stay strings, for the jobs to check and report on."""

from typing import Annotated

import typer

Output = Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an output that already exists.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON value.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Each number gives another result, the same each time.")]
Length = Annotated[float | None, typer.Option(metavar="SECONDS", help="How long the video is to be.")]
Matcher = Annotated[str | None, typer.Option(metavar="FOLDER", help="Use a matcher from `cutscore train matcher`.")]
MUSIC = typer.Option(metavar="PATH", help="A song, a folder or an M3U playlist. Repeat it for more.")
Mood = Annotated[str | None, typer.Option(metavar="M", help="For a score: happy, tense, sad or calm.")]
Style = Annotated[str | None, typer.Option(metavar="S", help="For a score: piano, band, orchestra or electronic.")]
SoundFont = Annotated[str | None, typer.Option(metavar="SF2", help="A General MIDI bank to play a score on.")]
Draft = Annotated[bool, typer.Option("--draft", help="If it must be encoded, do so small and rough.")]
Hardware = Annotated[bool, typer.Option("--hardware", help="If it must be encoded, use the graphics chip.")]
Encode = Annotated[bool, typer.Option("--encode", help="Encode even where packets could be copied.")]
