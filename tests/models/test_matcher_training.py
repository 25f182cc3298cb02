"""The matcher learns a link that is planted between pictures and sound, and its export computes what torch does."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

import cutscore
from cutscore.analysis.footage.clip import CUT_RATE
from cutscore.analysis.models.runtime import Network
from cutscore.analysis.sound.features import SOUND_FEATURES
from cutscore.core import quiet
from cutscore.lab.evaluation.matcher.ranking import mood_figures
from cutscore.lab.evaluation.matcher.validation import Fold, cross_validate
from cutscore.lab.evaluation.matcher.variants import own_segments_kept
from cutscore.lab.training.matcher.corpus import Corpus, MusicVideo, Rated
from cutscore.lab.training.matcher.export import as_matcher, graph_of, module_of, modules_of
from cutscore.lab.training.matcher.fit import Recipe, fit_matcher
from cutscore.lab.training.matcher.folds import ranking_accuracy
from cutscore.lab.training.matcher.moods import features_of, fit_music_mood
from cutscore.lab.training.matcher.spaces import Spaces, weightings
from cutscore.request.jobs import EvaluateRequest
from cutscore.songs.matching.matcher import PICTURE_WIDTH, SHIPPED
from support.making import groove, scenery, write_clip, write_song

pytestmark = pytest.mark.usefixtures("quick_exports", "without_recognition")


@pytest.fixture(scope="module")
def corpus():
    """One hidden liveliness drives both picture and sound."""
    rng = np.random.default_rng(0)
    seen, heard = rng.normal(size=PICTURE_WIDTH), rng.normal(size=len(SOUND_FEATURES))

    def noisy(lively, direction, *shape):
        return (lively * direction + 0.4 * rng.normal(size=(*shape, len(direction)))).astype(np.float32)

    levels = list(enumerate(rng.normal(size=60)))
    videos = [
        MusicVideo(Path(), str(n), "train", int(np.digitize(x, [-0.4, 0.4])), noisy(x, seen, 2, 8), noisy(x, heard, 8))
        for n, x in levels
    ]
    songs = [Rated(str(n), "train", (np.sign(x), np.sign(x)), noisy(x, heard)) for n, x in levels]
    images = [Rated(str(n), "train", (np.tanh(x), -np.tanh(x)), noisy(x, seen)) for n, x in levels]
    return Corpus(videos, songs, images, [])


@pytest.fixture(scope="module")
def fold(corpus):
    return Fold(replace(corpus, videos=corpus.videos[:40]), corpus.videos[40:], 0)


@pytest.fixture(scope="module")
def fitted(fold):
    return fit_matcher(fold.training, seed=0, recipe=Recipe(mdnn_steps=80, metric_steps=80))


@pytest.fixture(scope="module")
def matcher(fitted):
    return as_matcher(fitted)


def test_unseen_videos_find_their_own_music(fold, matcher):
    assert fold.accuracy_of(matcher).mean() > 0.75


def test_an_edit_keeps_more_of_a_videos_own_segments_than_chance_would(fold, matcher):
    assert own_segments_kept(fold, matcher)["own segments kept with PDCC"].mean() > 0.4


def test_the_cut_rate_is_chosen_when_it_alone_tells_the_music(corpus):
    rng, videos = np.random.default_rng(0), []
    for video in corpus.videos:
        views = rng.normal(size=video.views.shape)
        views[..., CUT_RATE] = video.views[..., CUT_RATE].mean()
        videos.append(replace(video, views=views))
    assert Spaces(replace(corpus, videos=videos)).best_weighting(weightings(), rng).cut_rate == pytest.approx(0.35)


def test_cross_validation_holds_each_source_out_whole_and_once_a_repeat(corpus):
    paired = replace(corpus, videos=[replace(video, group=str(n // 3)) for n, video in enumerate(corpus.videos)])

    def measure(fold):
        seen = {video.group for video in fold.training.videos}
        return {"unseen": np.array([video.group not in seen for video in fold.held_out])}

    request = EvaluateRequest(subject="matcher", data=Path(), repeats=2)
    assert cross_validate(paired, measure, request, quiet)["unseen"].tolist() == [1] * 60


def test_mood_heads_learn_a_planted_mood_and_nothing_from_shuffled_labels(corpus):
    order = np.random.default_rng(0).permutation(len(corpus.songs))
    shuffled = [
        replace(song, emotion=corpus.songs[place].emotion) for song, place in zip(corpus.songs, order, strict=True)
    ]
    assert min(figure.value for figure in mood_figures(corpus, 0)) > 0.85
    assert mood_figures(replace(corpus, songs=shuffled), 0)[0].value < 0.7


def test_onnx_outputs_equal_torchs(corpus, fitted, matcher):
    for name, (module, widths) in modules_of(fitted).items():
        inputs = [
            np.random.default_rng(seed).normal(size=(7, width)).astype(np.float32) for seed, width in enumerate(widths)
        ]
        with torch.no_grad():
            expected = module.eval()(*map(torch.from_numpy, inputs)).numpy()
        assert getattr(matcher, name)(*inputs) == pytest.approx(expected, abs=1e-4), name
    head, sounds = fit_music_mood(corpus.songs), features_of(corpus.songs)
    assert Network(graph_of(*module_of(head)))(sounds) == pytest.approx(head(sounds), abs=1e-4)


def test_ratings_stay_positive_for_any_input(matcher):
    rows = np.random.default_rng(0).normal(0, 1000, (2, 500, len(SOUND_FEATURES)))
    assert min(matcher.similarity(*rows).min(), matcher.continuity(*rows).min()) > 0


def test_a_matcher_trained_for_other_features_is_refused_with_the_remedy(tmp_path, footage, song):
    folder = shutil.copytree(SHIPPED, tmp_path / "old")
    (folder / "mdnn.onnx").write_bytes(graph_of(torch.nn.Linear(1024, 46), [1024]))
    with pytest.raises(cutscore.CutscoreError, match="run `cutscore train matcher` again"):
        cutscore.suggest(footage, music=song, matcher=folder)


def test_ranking_accuracy_is_the_papers_formula():
    assert ranking_accuracy(np.array([[3, 2, 1], [3, 2, 1], [3, 2, 1]]), list("abc")) == pytest.approx([1, 0.75, 0.5])


@pytest.mark.parametrize(
    ("folder", "listing", "message"),
    [
        ("music_videos", "file,group,split,emotion", "lists no file"),
        ("music_videos", "file,group,split,emotion\nshort.mp4,a,train,sad", "from 8 sources"),
        ("music_moods", "file,group,split,quadrant\nshort.mp4,a,train,Q1", "needs 5 groups"),
        (
            "image_moods",
            "file,group,split,valence,arousal" + "".join(f"\nlost.png,{n},train,1,2" for n in range(5)),
            "lost.png",
        ),
    ],
)
def test_too_little_data_is_named(tmp_path, folder, listing, message):
    write_clip(tmp_path / "music_videos" / "short.mp4", 4)
    (tmp_path / "music_videos" / "index.csv").write_text("file,group,split,emotion\nshort.mp4,a,train,sad")
    (tmp_path / folder).mkdir(exist_ok=True)
    (tmp_path / folder / "index.csv").write_text(listing)
    with pytest.raises(cutscore.CutscoreError, match=message):
        cutscore.evaluate("matcher", tmp_path)


@pytest.mark.parametrize("has_moods", [True, False])
def test_a_users_own_folder_trains_a_matcher_that_make_takes(tmp_path, short_footage, song, monkeypatch, has_moods):
    monkeypatch.setattr("cutscore.lab.training.matcher.export.Recipe", lambda: Recipe(mdnn_steps=20, metric_steps=20))
    listings = {"music_videos": ["emotion"], "music_moods": ["quadrant"], "image_moods": ["valence,arousal"]}
    for n in range(6):
        sound, paint = groove(80 + 10 * n, 8), scenery(n, (160, 90), 10 * n)
        write_clip(tmp_path / "music_videos" / f"{n}.mov", 8, rate=10, paint=paint, sound=sound, sound_codec="alac")
        write_song(tmp_path / "music_moods" / f"{n}.flac", sound[: len(sound) // 2])
        (tmp_path / "image_moods").mkdir(exist_ok=True)
        Image.fromarray(paint(0)).save(tmp_path / "image_moods" / f"{n}.png")
        labels = f"mov,{['sad', 'fear', 'excited'][n % 3]}", f"flac,Q{n % 4 + 1}", f"png,{1 + n % 7},{7 - n % 5}"
        for rows, label in zip(listings.values(), labels, strict=True):
            rows.append(f"{n},train,{n}.{label}")
    for name, (columns, *rows) in listings.items():
        (tmp_path / name / "index.csv").write_text("\n".join([f"group,split,file,{columns}", *rows]))
        if not has_moods and name != "music_videos":
            shutil.rmtree(tmp_path / name)
    assert len(cutscore.train("matcher", tmp_path, output=tmp_path / "model")) == 6
    heads = ((folder / "music_mood.onnx").read_bytes() for folder in (tmp_path / "model", SHIPPED))
    assert len(set(heads)) == 1 + has_moods
    ours, shipped = (
        cutscore.suggest(short_footage[0], music=song, matcher=folder)[0].score for folder in (tmp_path / "model", None)
    )
    assert 0 < ours != shipped
