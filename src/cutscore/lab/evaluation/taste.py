"""Whether a few picks of one genre bring other songs of that genre to the top."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np

from cutscore.analysis.cache.analysers import CLIP_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.footage.story import story_of
from cutscore.core import CutscoreError, Progress, quiet
from cutscore.jobs.taste import pick_songs
from cutscore.lab.evaluation.figures import Figure, plain, with_interval
from cutscore.lab.training.index_files import Row, read_index
from cutscore.media.discovery import Found
from cutscore.request import SongOptions
from cutscore.request.jobs import EvaluateRequest
from cutscore.songs.albums import analyse_songs
from cutscore.songs.choosing import ranked_songs
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.ranking import Ranker

_PICKS, _TOP = 5, 3
_FEWEST_CANDIDATES, _MOST_SHARE = 5, 0.25  # A genre that a quarter of the songs have is no one's particular taste.
_SECONDS = 8  # The shortest excerpt has 10.
_STAGE = "Simulating users"


def evaluate_taste(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """Each user picks songs of one genre, by artists of the training split, and then ranks the split's songs.

    There are `repeats` users for each genre. Each has one of the split's clips, in turn.
    """
    folder, rng = request.data / "music_moods", np.random.default_rng(request.seed)
    rows = [row for row in read_index(folder, "file", "group", "split") if row.get("genres")]
    known, offered = ([row for row in rows if row["split"] == split] for split in ("train", request.split))
    genres = {folder / row["file"]: _genres_of(row) for row in offered}
    files, rankers = [Found(path, named=True) for path in genres], _rankers(request, progress)
    analyse_songs(files, progress)

    def ranking(clip: int, **options: object) -> list[tuple[Path, float]]:
        asked = SongOptions.read({"length": _SECONDS, "words": False} | options)
        return [(each.pairing.path, each.rating) for each in ranked_songs(rankers[clip], files, asked, _SECONDS, quiet)]

    users, results = [kind for kind in _kinds(known, offered) for _ in range(request.repeats)], []
    with _taste_of_its_own() as file:
        plainly = [ranking(clip, taste=False) for clip in range(len(rankers))]
        are_same = [ranking(clip) == before for clip, before in enumerate(plainly)]
        for user, kind in enumerate(users):
            file.unlink(missing_ok=True)
            pick_songs(picks := [folder / row["file"] for row in _picks(known, kind, rng)])
            rankings = plainly[clip := user % len(rankers)], ranking(clip), ranking(clip, taste=False, like=picks[0])
            shares = [np.mean([kind in genres[path] for path, _ in each[:_TOP]]) for each in rankings]
            results.append([*shares, [path for path, _ in rankings[0]].index(rankings[1][0][0]) / len(files)])
            progress(_STAGE, user + 1, len(users))
    *shares_by_way, places = np.array(results).T
    figures = [plain("no picks: rankings that are as without taste", np.mean(are_same), len(are_same))]
    for way, share in zip(("no picks", "five picks", "--like one song"), shares_by_way, strict=True):
        figures.append(with_interval(f"{way}: the genre is in the top three", share > 0, users))
        figures.append(with_interval(f"{way}: the genre's share of the top three", share, users))
    return [*figures, with_interval("five picks: the first song was in the worse half before", places >= 0.5, users)]


def _genres_of(row: Row) -> list[str]:
    return row["genres"].split("; ")


def _kinds(known: Sequence[Row], offered: Sequence[Row]) -> list[str]:
    """The genres that have enough artists to pick from, and enough songs to find."""
    artists = Counter(genre for genre, _ in {(genre, row["group"]) for row in known for genre in _genres_of(row)})
    counts = Counter(genre for row in offered for genre in _genres_of(row))
    kinds = [genre for genre, count in counts.items() if _FEWEST_CANDIDATES <= count <= _MOST_SHARE * len(offered)]
    if not (kinds := sorted(genre for genre in kinds if artists[genre] >= _PICKS)):
        raise CutscoreError("music_moods has too few songs of any genre to simulate a user")
    return kinds


def _picks(known: Sequence[Row], kind: str, rng: np.random.Generator) -> list[Row]:
    """Songs of a genre at random, each by another artist."""
    shuffled = (known[each] for each in rng.permutation(len(known)))
    return list({row["group"]: row for row in shuffled if kind in _genres_of(row)}.values())[:_PICKS]


def _rankers(request: EvaluateRequest, progress: Progress) -> list[Ranker]:
    rows = [row for row in read_index(request.data / "footage", "file", "split") if row["split"] == request.split]
    files = [Found(request.data / "footage" / row["file"], named=True) for row in rows]
    clips = analyse_all(files, CLIP_ANALYSER, progress)
    return [Ranker(load_matcher(), story_of({path: clip})) for path, clip in clips.items()]


@contextmanager
def _taste_of_its_own() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, CUTSCORE_TASTE=f"{folder}/taste.json"):
        yield Path(folder, "taste.json")
