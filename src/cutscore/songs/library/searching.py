"""`--library`: from the whole catalogue to the few hundred songs worth the full metric."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from cutscore.analysis.cache.store import opened_store
from cutscore.core import CutscoreError, Floats, Ints, log
from cutscore.core.digests import digests_of
from cutscore.request import SongOptions
from cutscore.songs.filters import NONE_PASSES, song_filter
from cutscore.songs.library.catalogue import Catalogue, Entry
from cutscore.songs.library.estimator import Estimator
from cutscore.songs.library.gists import PROFILE, BestFirst, unpacked
from cutscore.songs.library.own_music import set_aside_if_ours
from cutscore.songs.library.updating import recipe
from cutscore.songs.lyrics.embeddings import stacked
from cutscore.songs.lyrics.theme import Theme
from cutscore.songs.matching.profile import Lift

SHORTEST_FULL_SONG = 30

_NONE_USABLE = "the library holds no song that can be used"
_SHORTEST_LIST, _LONGEST_LIST = 200, 1000
_SONGS_A_SEGMENT, _SONGS_A_PLACE = 20, 500


def shortlist_size(songs: int, segments: int) -> int:
    """How many songs get the full metric. More footage needs more, as the estimator only guesses at its edit."""
    return max(min(songs // _SONGS_A_PLACE, _SONGS_A_SEGMENT * segments, _LONGEST_LIST), _SHORTEST_LIST)


def check_library() -> None:
    """Refuse to search a library that has no songs."""
    with opened_store() as store:
        if not Catalogue(store).count():
            raise CutscoreError("the library holds no songs; add some with `cutscore index FOLDER`")


def likeliest_first(
    catalogue: Catalogue,
    estimator: Estimator,
    options: SongOptions,
    theme: Theme | None,
    usable: float,
    lift: Lift,
) -> Iterator[Entry]:
    """The songs that pass the filters, by estimated rating. `usable` is the most seconds that the footage can fill."""
    numbers, durations, gists, lifts = _candidates(catalogue, options, theme, lift)
    is_long_enough = durations >= (options.length or min(SHORTEST_FULL_SONG, usable))
    # Songs that are too short go last, longest first, for `ranked_songs` to drop or to report.
    short = numbers[~is_long_enough][np.argsort(-durations[~is_long_enough], kind="stable")]
    numbers, durations, gists, lifts = (each[is_long_enough] for each in (numbers, durations, gists, lifts))

    def rate(songs: Ints) -> Floats:
        ratings, summaries = np.zeros(len(songs)), catalogue.summaries(numbers[songs].tolist())
        if (kept := songs[is_kept := np.isin(numbers[songs], list(summaries))]).size:
            stored = [summaries[number] for number in numbers[kept].tolist()]
            ratings[is_kept] = estimator.ratings(stored, durations[kept], lifts[kept], options.length, usable)
        return ratings

    if len(numbers):
        for song in (best := BestFirst(gists, lifts, rate)):
            if entry := catalogue.numbered(int(numbers[song])):
                best.taken += os.path.isfile(entry.path)
                yield entry
    yield from filter(None, map(catalogue.numbered, short.tolist()))


def shortlist(catalogue: Catalogue, entries: Iterable[Entry], size: int, options: SongOptions) -> list[Entry]:
    """The first `size` of `entries` whose files are within reach, with one for each set of copies."""
    listed: dict[tuple[str, int | None], Entry] = {}
    absent = []
    for entry in entries:
        if len(listed) == size:
            break
        song = entry.digest, entry.track
        if not os.path.isfile(entry.path):
            absent += [entry.path] * (song not in listed)
        elif fault := set_aside_if_ours(catalogue, entry):  # A result may have replaced the song.
            log.warning("Skipped %s", fault)
        elif song not in listed:
            listed[song] = entry
        elif len(set(digests_of([listed[song].path, entry.path]).values())) > 1:  # A copy no longer.
            listed[str(entry.path), entry.track] = entry
    if absent:
        message = _absence(absent)
        if not listed:
            raise CutscoreError(message)
        log.warning("%s", message)
    if not listed:
        raise CutscoreError(NONE_PASSES if options.is_filtering else _NONE_USABLE)
    return list(listed.values())


def _candidates(catalogue: Catalogue, options: SongOptions, theme: Theme | None, lift: Lift) -> list[Floats]:
    """The numbers, durations, gists and summed lifts of the songs that pass the filters."""
    pages, is_allowed = [], song_filter(options) if options.is_filtering else None
    for page in catalogue.searchable(recipe(), is_allowed, with_vectors=theme is not None):
        lifts, gists = np.zeros(len(page.numbers)), unpacked(page.gists)
        lifts += lift(gists[:, PROFILE].astype(np.float32))
        lifts += theme.lifts(stacked(page.vectors)) if theme else 0
        pages.append((np.array(page.numbers), np.array(page.durations), gists, lifts))
    if pages:
        return list(map(np.concatenate, zip(*pages, strict=True)))
    if catalogue.has_usable(recipe()):
        raise CutscoreError(NONE_PASSES)
    absent = [entry.path for entry in catalogue.outdated(recipe())]
    raise CutscoreError(_absence(absent) if absent else _NONE_USABLE)


def _absence(paths: Sequence[Path]) -> str:
    advice = "plug in the drive, or run `cutscore index` where they now are, or `cutscore library prune`"
    return f"{len(paths):,} of the library's songs cannot be found, such as {paths[0]}: {advice}"
