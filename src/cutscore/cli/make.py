from pathlib import Path
from typing import Annotated

import typer

import cutscore
from cutscore.cli.options import MUSIC, Json, Length, Matcher, Output, Overwrite, Seed
from cutscore.cli.terminal import clock, print_json, progress_bars, say


def make(
    footage: Annotated[list[str], typer.Argument(help="Clips, or folders of them.")],
    music: Annotated[list[str], MUSIC],
    output: Output = "out.mp4",
    length: Length = None,
    seed: Seed = None,
    matcher: Matcher = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> None:
    """Pick a song, cut the footage to it, and write the video."""
    with progress_bars() as progress:
        plan = cutscore.make(
            footage,
            music=music,
            output=output,
            length=length,
            seed=seed,
            matcher=matcher,
            overwrite=overwrite,
            progress=progress,
        )
    show_plan(plan, output, json=json)


def show_plan(plan: "cutscore.Plan", output: str, *, json: bool) -> None:
    if json:
        print_json(plan)
        return
    clips, song = len({shot.source for shot in plan.shots}), plan.music
    name = " by ".join(filter(None, [song.title or Path(song.source).name, song.artist]))
    say(
        f"Wrote {output}: {clock(round(plan.duration))}, {plan.picture.width}×{plan.picture.height}, "
        f"{counted(len(plan.shots), 'shot')} from {counted(clips, 'clip')}.",
        f"Music: {name}, from {clock(float(song.excerpts[0].source_start))}. {song.reason or ''}",
    )


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
