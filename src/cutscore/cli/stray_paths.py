"""Refusing a path that was meant for an option and would be taken for footage.

A shell turns `--exclude trip/private*.mp4` into `--exclude trip/private1.mp4 trip/private2.mp4`. The option takes the
first, and nothing marks the second as anything but footage.
"""

import glob
import os
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from cutscore.core import UsageError

_REMEDIES = {
    "--exclude": "put a pattern in quotes",
    "--include": "put a pattern in quotes",
    "--music": "name their folder",
    "--like": "name their folder",
}


class _Argument(NamedTuple):
    """An option with its value, or with no `flag` a path of footage."""

    flag: str | None
    text: str
    is_attached: bool = False
    """It was written as --flag=text, which a shell does not expand."""


def check_stray_paths(arguments: list[str], flags_with_values: set[str]) -> None:
    """Refuse a path that follows `--exclude`, `--include`, `--music` or `--like`, and could be one more value of it."""
    parsed = list(_parsed(arguments, flags_with_values))
    for place, given in enumerate(parsed):
        run = [each.text for each in takewhile(lambda each: not each.flag, parsed[place + 1 :])]
        if given.flag in _REMEDIES and run:
            elsewhere = [each.text for each in parsed[:place] + parsed[place + 1 + len(run) :] if not each.flag]
            is_stray = _may_be_music if given.flag in ("--music", "--like") else _may_be_moment
            if is_stray(given, run, elsewhere):
                raise UsageError(
                    f"{run[0]}: follows `{given.flag} {given.text}`, as when a shell expands a pattern, and would be "
                    f"taken for footage. Repeat {given.flag} for each path, or {_REMEDIES[given.flag]}. "
                    "If it is footage, put it before the options."
                )


def with_patterns_attached(arguments: list[str]) -> list[str]:
    """The arguments, with each pattern for `--exclude` or `--include` joined to its flag by `=`.

    On Windows, Click expands every other pattern itself, since the shell does not, and it cannot see the quotes.
    """
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] in (["--exclude"], ["--include"]) and glob.has_magic(argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _parsed(arguments: list[str], flags_with_values: set[str]) -> Iterator[_Argument]:
    rest = iter(arguments)
    for argument in rest:
        if argument == "--":
            yield _Argument(argument, "")
            yield from (_Argument(None, path) for path in rest)
        elif argument in flags_with_values:
            yield _Argument(argument, next(rest, ""))
        elif argument.startswith("-"):
            flag, _, text = argument.partition("=")
            yield _Argument(flag, text, is_attached=True)
        else:
            yield _Argument(None, argument)


def _may_be_moment(option: _Argument, run: list[str], elsewhere: list[str]) -> bool:
    """Whether the first of the paths that follow the option could be one more value of it."""
    value, path = Path(option.text), Path(run[0])
    if _holds(path, option.text) or option.text.startswith(f"{run[0]}@"):
        return False  # The option picks something out of it.
    if any(_holds(Path(other), run[0]) or Path(other) == path for other in (*run[1:], *elsewhere)):
        return True  # As footage it would add nothing.
    if option.is_attached or (option.flag == "--include" and option.text in run):
        return False
    if not os.path.exists(value):
        return bool(elsewhere) and not os.path.isdir(path)  # No shell wrote it, but a list may have been typed.
    return len(value.parts) == len(path.parts) or os.path.isdir(value) == os.path.isdir(path)


def _may_be_music(option: _Argument, run: list[str], elsewhere: list[str]) -> bool:
    """Whether the first of the paths that follow the option looks like music, or like the cover beside a song."""
    if not (elsewhere or run[1:]):
        return False  # There is no other footage.
    from cutscore.media.discovery import looks_like_music
    from cutscore.media.photos import is_photo

    value, path = Path(option.text), Path(run[0])
    if looks_like_music(path):
        return True
    is_beside = bool(elsewhere) and not option.is_attached and value.parent == path.parent and os.path.isfile(value)
    return is_beside and (path.suffix == value.suffix or (is_photo(path) and bool(path.parent.parts)))


def _holds(folder: Path, path: str) -> bool:
    return Path(os.path.realpath(folder)) in Path(os.path.realpath(path)).parents
