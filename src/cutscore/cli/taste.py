"""The commands that teach, show and clear the user's taste. Each function says what its command prints."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

import cutscore
from cutscore.cli.commands import Command


def pick_songs(songs: list[cutscore.TasteSong], given: dict[str, Any]) -> Iterator[str]:
    """Favour songs like these from now on."""
    return map(_line, songs)


def refuse_songs(songs: list[cutscore.TasteSong], given: dict[str, Any]) -> Iterator[str]:
    """Hold these songs back from now on, and a little those like them."""
    return map(_line, songs)


def show_taste(songs: list[cutscore.TasteSong], given: dict[str, Any]) -> Iterator[str]:
    """List the songs that you have picked or refused."""
    counts = Counter(song.opinion for song in songs)
    yield from map(_line, songs)
    yield f"{counts['picked']:,} picked, {counts['refused']:,} refused."


def clear_taste(songs: list[cutscore.TasteSong], given: dict[str, Any]) -> Iterator[str]:
    """Forget all your picks and refusals, or those of some songs."""
    yield from map(_line, songs)
    yield f"{len(songs):,} forgotten."


def _line(song: cutscore.TasteSong) -> str:
    name = " by ".join(filter(None, [song.title, song.artist]))
    notes = [song.track and f"track {song.track}", name, song.is_waiting and "waits to be found and heard again"]
    return f"{song.opinion:7}  {song.path}  {'; '.join(map(str, filter(None, notes)))}".rstrip()


_COMMANDS = [
    Command(pick_songs, "VerdictRequest", name="pick"),
    Command(refuse_songs, "VerdictRequest", name="refuse"),
    Command(show_taste, "ShowTasteRequest", name="show"),
    Command(clear_taste, "ClearTasteRequest", name="clear"),
]
COMMANDS = [click.Group("taste", _COMMANDS, help="Teach, see and clear your taste in songs.")]
