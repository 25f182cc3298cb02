"""Ranking accuracy with and without words, on the model-labelled set in words_set.toml.

Each clip's right song and near miss get the sound of real excerpts in the mood that the set gives the clip, so sound
alone can find the mood but not the song. Each clip ranks all the songs of its split.
"""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cutscore.analysis.cache.analysers import CLIP_ANALYSER, SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all, analyse_one
from cutscore.analysis.cache.embeddings import typical_views
from cutscore.analysis.cache.store import opened_store
from cutscore.analysis.footage.story import story_of
from cutscore.core import CutscoreError, Flags, Floats, Progress
from cutscore.lab.evaluation.figures import Figure, with_interval
from cutscore.lab.training.index_files import read_index
from cutscore.lab.training.matcher.folds import ranking_accuracy
from cutscore.media.discovery import Found
from cutscore.request.jobs import EvaluateRequest
from cutscore.songs.lyrics.embeddings import embeddings_of
from cutscore.songs.lyrics.reading import sung_lines, words_from
from cutscore.songs.lyrics.theme import theme_of
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.ranking import Ranker

SET = Path(__file__).with_name("words_set.toml")
_LONGEST_SECONDS = 10  # Every excerpt lasts this long, so that length gives nothing away.
_DEALS = 20


def evaluate_words(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    data, split, rng = request.data, request.split, np.random.default_rng(request.seed)
    cases = [case for case in tomllib.loads(SET.read_text("utf-8"))["cases"] if case["split"] == split]
    written = [case[kind] for kind in ("right", "near") for case in cases]
    moods, count = np.array([case["mood"] for case in cases] * 2), len(cases)
    excerpts = _excerpts(data / "music_moods", moods.tolist(), split, rng)
    songs = analyse_all([Found(path, named=True) for path in excerpts], SONG_ANALYSER, progress)
    texts = {
        "titles and lyrics": [words_from(title, sung_lines("\n".join(lines))).text for title, *lines in written],
        "titles only": [title for title, *_ in written],
        "no song has words": [""] * len(written),
    }
    with opened_store() as store:
        embeddings = {name: embeddings_of(store, each, progress) for name, each in texts.items()}
    ratings, themes = [], []
    for case in cases:
        path = data / "footage" / case["clip"]
        story = story_of({path: analyse_one(path, CLIP_ANALYSER, progress)})
        length = min(float(story.duration), _LONGEST_SECONDS)
        ranked = Ranker(load_matcher(), story).rank(songs, length, length)
        rating_of = {entry.pairing.path: entry.rating for entry in ranked}
        ratings.append([rating_of[excerpt] for excerpt in excerpts])
        themes.append(theme_of(typical_views(story, story.weights, progress).embeddings, None))
    lifts = {name: np.array([theme.lifts(vectors) for theme in themes]) for name, vectors in embeddings.items()}
    full, is_own = lifts["titles and lyrics"], np.eye(count, 2 * count, dtype=bool)
    is_near = np.roll(is_own, count, axis=1)
    lifts["only unrelated rivals have words"] = full * ~(is_own | is_near)
    lifts["another clip's pseudo lyrics"] = np.roll(full, 1, axis=0)

    sounds = [np.array(ratings)[:, _dealt(moods, rng)] for _ in range(_DEALS)]
    alone = _accuracy(sounds, 0 * full)
    results = {"ranking: sound alone": alone} | {f"ranking: {name}": _accuracy(sounds, lifts[name]) for name in lifts}
    results["ranking: gain from titles and lyrics"] = results["ranking: titles and lyrics"] - alone
    results["right song over its near miss: sound alone"] = _wins(sounds, 0 * full, is_own, is_near)
    results["right song over its near miss: titles and lyrics"] = _wins(sounds, full, is_own, is_near)
    return [with_interval(name, values, [case["clip"] for case in cases]) for name, values in results.items()]


def _excerpts(folder: Path, moods: Sequence[str], split: str, rng: np.random.Generator) -> list[Path]:
    """A different excerpt for each of `moods`."""
    rows = [row for row in read_index(folder, "file", "quadrant", "split") if row["split"] == split]
    unused = [rows[place] for place in rng.permutation(len(rows)).tolist()]
    paths = []
    for mood in moods:
        if not (row := next((row for row in unused if row["quadrant"] == mood), None)):
            raise CutscoreError(f"{folder}: the split {split} has too few excerpts in {mood}")
        unused.remove(row)
        paths.append(folder / row["file"])
    return paths


def _dealt(moods: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """An order that shuffles the sounds within each mood, so that no figure hangs on one lucky deal."""
    order = np.arange(len(moods))
    for mood in np.unique(moods):
        order[moods == mood] = rng.permutation(order[moods == mood])
    return order


def _accuracy(sounds: list[Floats], lifts: Floats) -> Floats:
    """Each clip's mean ranking accuracy. Near misses have no clip, so blank rows make the tables square."""
    clips, songs = lifts.shape
    tables = (np.pad(sound + lifts, ((0, songs - clips), (0, 0))) for sound in sounds)
    return np.mean([ranking_accuracy(table, list(map(str, range(songs))))[:clips] for table in tables], axis=0)


def _wins(sounds: list[Floats], lifts: Floats, is_own: Flags, is_near: Flags) -> Floats:
    return np.mean([(sound + lifts)[is_own] > (sound + lifts)[is_near] for sound in sounds], axis=0)
