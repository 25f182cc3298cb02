"""The matcher learns a link that is planted between pictures and sound, and its export computes what torch does."""

import numpy as np
import pytest
import torch
from PIL import Image

import cutscore
from cutscore.evaluation.matcher import ranking_accuracy
from cutscore.models.runtime import Network
from cutscore.training.matcher.corpus import Corpus, MusicVideo, Rated
from cutscore.training.matcher.export import as_matcher, graphs_of, modules_of
from cutscore.training.matcher.fit import Recipe, fit_matcher
from support.making import groove, scenery, write_clip, write_song


@pytest.fixture(scope="module")
def planted():
    """A fitted matcher, and videos that it has not seen. One hidden liveliness drives both picture and sound."""
    rng = np.random.default_rng(0)
    seen, heard = rng.normal(size=1024), rng.normal(size=46)

    def noisy(lively, direction, *shape):
        return (lively * direction + 0.4 * rng.normal(size=(*shape, len(direction)))).astype(np.float32)

    levels = rng.normal(size=60)
    videos = [
        MusicVideo(str(n), "train", int(np.digitize(x, [-0.4, 0.4])), noisy(x, seen, 2, 8), noisy(x, heard, 8))
        for n, x in enumerate(levels)
    ]
    songs = [Rated(str(n), "train", (np.sign(x), np.sign(x)), noisy(x, heard, 8)) for n, x in enumerate(levels)]
    images = [Rated(str(n), "train", (np.tanh(x), np.tanh(x)), noisy(x, seen[24:])) for n, x in enumerate(levels)]
    return fit_matcher(Corpus(videos[:40], songs, images, []), seed=0, recipe=Recipe()), videos[40:]


def test_unseen_videos_find_their_own_music(planted):
    matcher, videos = as_matcher(planted[0]), planted[1]
    scores = np.array(
        [
            [matcher.similarity(matcher.pseudo_song(video.views[0]), other.sound).sum() for other in videos]
            for video in videos
        ]
    )
    assert ranking_accuracy(scores, [video.group for video in videos]).mean() > 0.75


def test_onnx_outputs_equal_torchs(planted):
    graphs = graphs_of(planted[0])
    for name, (module, widths) in modules_of(planted[0]).items():
        inputs = [
            np.random.default_rng(seed).normal(size=(7, width)).astype(np.float32) for seed, width in enumerate(widths)
        ]
        with torch.no_grad():
            expected = module.eval()(*map(torch.from_numpy, inputs)).numpy()
        assert Network(graphs[name])(*inputs) == pytest.approx(expected, abs=1e-4), name


def test_scores_stay_positive_for_any_input(planted):
    matcher, (first, second) = as_matcher(planted[0]), np.random.default_rng(0).normal(0, 1000, (2, 500, 46))
    assert min(matcher.similarity(first, second).min(), matcher.continuity(first, second).min()) > 0


def test_ranking_accuracy_is_the_papers_formula():
    assert ranking_accuracy(np.array([[3, 2, 1], [3, 2, 1], [3, 2, 1]]), list("abc")) == pytest.approx([1, 0.75, 0.5])


def test_a_users_own_folder_trains_a_matcher_that_make_takes(tmp_path, footage, song):
    listings = {"music_videos": ["emotion"], "music_moods": ["quadrant"], "image_moods": ["valence,arousal"]}
    for n in range(8):
        sound, sight = groove(80 + 10 * n, 10), scenery(n, (160, 90), 10 * n)
        write_clip(tmp_path / "music_videos" / f"{n}.mp4", 10, rate=10, paint=sight, sound=sound)
        write_song(tmp_path / "music_moods" / f"{n}.wav", sound)
        (tmp_path / "image_moods").mkdir(exist_ok=True)
        Image.fromarray(sight(0)).save(tmp_path / "image_moods" / f"{n}.png")
        labels = f"mp4,{['sad', 'fear', 'excited'][n % 3]}", f"wav,Q{n % 4 + 1}", f"png,{1 + n % 7},{7 - n % 5}"
        for rows, label in zip(listings.values(), labels, strict=True):
            rows.append(f"{n},train,{n}.{label}")
    for name, (columns, *rows) in listings.items():
        (tmp_path / name / "index.csv").write_text("\n".join([f"group,split,file,{columns}", *rows]))
    assert len(cutscore.train("matcher", tmp_path, output=tmp_path / "model")) == 6
    ours, shipped = (
        cutscore.suggest(footage, music=song, matcher=folder)[0].score for folder in (tmp_path / "model", None)
    )
    assert 0 < ours != shipped
