from typing import Annotated

import typer

import cutscore
from cutscore.cli.options import MUSIC, Json, Length, Matcher
from cutscore.cli.terminal import clock, print_json, progress_bars, say

_SHOWN_BY_DEFAULT = 5


def suggest(
    video: Annotated[list[str], typer.Argument(help="Clips, or folders of them, taken as one story.")],
    music: Annotated[list[str], MUSIC],
    top: Annotated[int | None, typer.Option(metavar="N", help="How many to list: 5, or all with --json.")] = None,
    length: Length = None,
    matcher: Matcher = None,
    json: Json = False,
) -> None:
    """Rank songs for a video, with a reason for each."""
    if top is None and not json:
        top = _SHOWN_BY_DEFAULT
    with progress_bars() as progress:
        ranking = cutscore.suggest(video, music=music, top=top, length=length, matcher=matcher, progress=progress)
    if json:
        print_json(ranking)
        return
    for place, song in enumerate(ranking, 1):
        name = " by ".join(filter(None, [song.title or song.path.name, song.artist]))
        say(
            f"{place}. {name}, from {clock(song.start)} (score {song.score:.2f})",
            f"   {song.path}",
            f"   {song.reason}",
        )
