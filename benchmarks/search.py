"""The library's search against ranking every track: python benchmarks/search.py DATA FOLDER --tracks N.

FOLDER gets a library of made-up tracks, which later runs use again. Times are CPU seconds.

To rank every track for every query would take hours. So that is timed on a random sample, and the true top ten come
from the exact ranking of the `--depth` tracks that the estimator likes best, when it has rated them all. The margin is
how far it would have to underrate any other track, and the error is the most that it underrated one that was ranked.
With a `--depth` of all the tracks, the truth is that of an exhaustive ranking.
"""

import argparse
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
from cutscore.songs.matching.order import in_order
from tracks import fill_library, made_up

from cutscore.analysis.cache.analysers import CLIP_ANALYSER, SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.cache.store import opened_store
from cutscore.analysis.footage.story import story_of
from cutscore.core import Floats, quiet
from cutscore.core.paths import cache_folder
from cutscore.lab.training.index_files import read_index
from cutscore.media.discovery import SONGS, Found, find
from cutscore.request import SongOptions
from cutscore.songs.albums import analyse_songs
from cutscore.songs.brief import Brief, brief_for
from cutscore.songs.choosing import ranked_songs
from cutscore.songs.library.anchors import load_anchors
from cutscore.songs.library.catalogue import Catalogue
from cutscore.songs.library.estimator import Estimator
from cutscore.songs.library.gists import PROFILE, unpacked
from cutscore.songs.library.updating import recipe
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.ranking import Ranked, Ranker

_SAMPLE = 200
_SHAPES = [(7, 30), (3, None), (5, 20), (1, None), (6, 45), (4, 15), (2, None)]  # Clips, and the video's length.

type Query = tuple[Ranker, SongOptions]


def main(options: argparse.Namespace) -> None:
    folder = options.folder.resolve()
    paths = [folder / f"{number // 1000:04}" / f"{number:07}.opus" for number in range(options.tracks)]
    queries = list(islice(_queries(options.data, options.split), options.queries))
    _enter_library(folder, paths, options.data)
    rows = []
    for ranker, asked in queries:
        usable = float(ranker.story.duration)
        seconds, found = _timed(ranked_songs, ranker, [], asked, usable, quiet)
        brief, rng = brief_for(ranker, asked, quiet), np.random.default_rng(len(rows))
        estimates, usual_join = _all_estimated(brief, asked.length, usable)
        order, is_exhaustive = np.argsort(-estimates), options.depth >= len(paths)
        sample = [paths[each] for each in rng.permutation(len(paths))[:_SAMPLE]]
        sample_seconds, sampled = _timed(_exact, brief, sample, asked.length, usable, usual_join)
        deep = [paths[each] for each in order[: options.depth]]
        ranked = _exact(brief, deep, asked.length, usable, None if is_exhaustive else usual_join)
        ratings = {int(entry.pairing.path.stem): entry.rating for entry in sampled + ranked}
        best = [int(entry.pairing.path.stem) for entry in in_order(ranked)[:10]]

        hits = len({paths[each] for each in best} & {entry.pairing.path for entry in found[:10]})
        rows.append((seconds, exhaustive := sample_seconds * len(paths) / len(sample), hits))
        margin = min(map(ratings.get, best)) - estimates[order[len(deep) - 1]]
        error = max(rating - estimates[number] for number, rating in ratings.items())
        print(
            f"{len(ranker.story.paths)} clips of {usable:3.0f} s to {asked.length or 'any'}: {seconds:.2f} s against "
            f"{exhaustive:.0f} s, {exhaustive / seconds:.0f}x; {hits} of the top ten, whose worst place by estimate is "
            f"{np.argsort(order)[best].max() + 1}; margin {margin:.3f}, error {error:.3f}",
            flush=True,
        )
    seconds, exhaustive, hits = np.array(rows).T
    print(
        f"{hits.sum():.0f} of {10 * len(rows)} found; {seconds.mean():.2f} s against {exhaustive.mean():.0f} s; "
        f"{exhaustive.sum() / seconds.sum():.0f}x, and at the least {(exhaustive / seconds).min():.0f}x"
    )


def _queries(data: Path, split: str) -> Iterator[Query]:
    """Stories of the split's clips in a random order, whose footage has been looked at."""
    rows = [row for row in read_index(data / "footage", "file", "split") if row["split"] == split]
    files = [Found(data.absolute() / "footage" / row["file"], named=True) for row in rows]
    clips, rng = list(analyse_all(files, CLIP_ANALYSER, quiet).items()), np.random.default_rng(0)
    for count, length in cycle(_SHAPES):
        story = story_of(dict(clips[each] for each in rng.permutation(len(clips))[:count]))
        length = length and min(length, int(story.duration))
        ranker, asked = Ranker(load_matcher(), story), SongOptions(library=True, length=length, taste=False)
        brief_for(ranker, asked, quiet)
        yield ranker, asked


def _enter_library(folder: Path, paths: list[Path], data: Path) -> None:
    """Make `folder` the cache, with what the usual one knows of footage, and fill its library if it is new."""
    usual, library = cache_folder() / "library.sqlite", folder / "library.sqlite"
    songs, excerpts = (
        list(analyse_all(find([data / name], SONGS), SONG_ANALYSER, quiet).values())
        for name in ("songs", "music_moods")
    )
    os.environ["CUTSCORE_CACHE"] = str(folder)
    with opened_store() as store:
        if not Catalogue(store).count():
            fill_library(folder, paths, made_up(songs, excerpts))
        if Catalogue(store).count() != len(paths) or Catalogue(store).outdated(recipe()):
            raise SystemExit(f"{folder}: holds another library; name a new folder")
    with closing(sqlite3.connect(library, isolation_level=None)) as connection:
        connection.execute("ATTACH ? AS usual", [str(usual)])
        connection.execute("REPLACE INTO analyses SELECT * FROM usual.analyses WHERE kind NOT LIKE 'song%'")
    print(f"{len(paths):,} tracks, {library.stat().st_size / 1e6:,.0f} MB on disk", flush=True)


def _all_estimated(brief: Brief, length: float | None, usable: float) -> tuple[Floats, float | None]:
    """The estimator's rating of every track, in the order of their paths, and its usual join."""
    estimator, ratings = Estimator(brief.ranker, load_anchors().usual_songs(load_matcher())), []
    with opened_store() as store:
        for page in (catalogue := Catalogue(store)).searchable(recipe(), None, with_vectors=False):
            summaries = list(map(catalogue.summaries(list(page.numbers)).get, page.numbers))
            lifts = brief.wish.lifts(unpacked(page.gists)[:, PROFILE].astype(np.float32))
            ratings.append(estimator.ratings(summaries, np.array(page.durations), lifts, length, usable))
    return np.concatenate(ratings), estimator.usual_join


def _exact(brief: Brief, paths: list[Path], length: float | None, usable: float, join: float | None) -> list[Ranked]:
    songs = analyse_songs([Found(path, named=False) for path in paths], quiet)
    usual = load_anchors().usual_songs(load_matcher())
    ranked = brief.ranker.rank(songs, length, usable, None, usual, join, brief.wish.lifts)
    return [entry._replace(pairing=replace(entry.pairing, wish=brief.wish)) for entry in ranked]


def _timed(call: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    began = time.process_time()
    result = call(*arguments)
    return time.process_time() - began, result


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="holds songs/, music_moods/ and footage/")
    parser.add_argument("folder", type=Path, help="for the library, which takes 70 kB a track")
    parser.add_argument("--tracks", type=int, default=100_000)
    parser.add_argument("--queries", type=int, default=20)
    parser.add_argument("--depth", type=int, default=1000)
    parser.add_argument("--split", default="test", help="whose clips the queries are made of")
    main(parser.parse_args())
