"""Measures the composer. Each group of figures comes with its controls, as a dictionary that JSON can hold."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cutscore.composer import Cues
from cutscore.composer.model import SHIPPED_WEIGHTS
from cutscore.composer.sheet import Sheet
from cutscore.evaluation.composer import copying, fit, likelihood, pieces
from cutscore.evaluation.composer.mood import QUADRANTS, emopia_clips, fit_judge
from cutscore.evaluation.composer.musicality import Musicality, musicality
from cutscore.plan.score import Score
from cutscore.training.composer.corpus import load_corpus

Pairs = Sequence[tuple[Cues, Score]]
Figures = dict[str, object]

_EXCERPTS_A_SCORE = 3


def evaluate_composer(
    pairs: Pairs, data: Path, cache: Path, *, split: str = "test", weights: Path = SHIPPED_WEIGHTS
) -> dict[str, Figures]:
    """Every figure, for scores and the cues that they were written to.

    `data` holds the MIDI archives, and `cache` keeps their transcription. Real music comes from `split`: choose
    between ideas on "valid".
    """
    corpus = load_corpus(data, cache)
    scores = [score for _, score in pairs]
    return {
        "loss": loss_figures(corpus, weights),
        "soundness": soundness_figures(pairs),
        "cuts": cut_figures(pairs),
        "motion": motion_figures(pairs),
        "musicality": musicality_figures(scores, data, split),
        "mood": mood_figures(scores, data, split),
        "copying": copying_figures(scores, corpus),
    }


def loss_figures(corpus: dict[str, Sheet], weights: Path = SHIPPED_WEIGHTS) -> Figures:
    """Validation loss by attribute in nats, and how far the recurrent form's logits are from the parallel form's."""
    return {
        "model": likelihood.model_losses(weights, corpus["valid"]),
        "ngram": likelihood.ngram_losses(corpus["train"], corpus["valid"]),
        "recurrence_error": likelihood.recurrence_error(weights, corpus["valid"]),
    }


def soundness_figures(pairs: Pairs) -> Figures:
    checks = [fit.soundness(cues, score) for cues, score in pairs]
    return {
        "scores": len(checks),
        "worst_length_error": max(check.length_error for check in checks),
        "ending_on_tonic": sum(check.ends_on_tonic for check in checks),
        "silent_bars": sum(check.silent_bars for check in checks),
        "highest_peak": max(check.peak for check in checks),
    }


def cut_figures(pairs: Pairs) -> Figures:
    """The share of spaced cuts on a played beat, the share that cuts at random times would reach, and the tempi."""
    hits = [fit.on_played_beats(score, fit.spaced_cuts(cues)) for cues, score in pairs]
    cuts = sum(map(len, hits))
    chance = sum(len(each) * fit.chance_on_played_beats(score) for each, (_, score) in zip(hits, pairs, strict=True))
    tempi = [score.mean_tempo() for _, score in pairs]
    return {
        "cuts": cuts,
        "on_beat": int(np.concatenate(hits).sum()) / cuts if cuts else None,
        "chance": chance / cuts if cuts else None,
        "worst_bend": max(fit.tempo_bend(score) for _, score in pairs),
        "tempi": (min(tempi), max(tempi)),
    }


def motion_figures(pairs: Pairs) -> Figures:
    """Rank correlation of motion with notes a bar. The control pairs each score with the next video's motion."""
    others = [cues for cues, _ in (*pairs[1:], pairs[0])]
    own = [value for cues, score in pairs if (value := fit.motion_correlation(cues, score)) is not None]
    swapped = [fit.motion_correlation(cues, score) for cues, (_, score) in zip(others, pairs, strict=True)]
    control = [value for value in swapped if value is not None]
    return {
        "videos": len(own),
        "mean": float(np.mean(own)) if own else None,
        "least": min(own, default=None),
        "other_video": float(np.mean(control)) if control else None,
    }


def musicality_figures(scores: Sequence[Score], data: Path, split: str = "test") -> Figures:
    """Mean H, GS and SI of the scores, of real excerpts of the same lengths, and of two controls."""
    rng = np.random.default_rng(0)
    real = pieces.real_pieces(data, split)
    ours = [pieces.piece_of(score) for score in scores]
    groups = {
        "scores": ours,
        "real": [pieces.real_excerpt(real, piece.seconds, rng) for piece in ours * _EXCERPTS_A_SCORE],
        "random_notes": [pieces.random_notes(piece, rng) for piece in ours],
        "looped_bar": [pieces.looped_bar(piece) for piece in ours],
    }
    means = {name: np.mean([musicality(piece) for piece in group], axis=0) for name, group in groups.items()}
    means["gap"] = np.abs(means["scores"] - means["real"])
    return {name: Musicality(*values.tolist())._asdict() for name, values in means.items()}


def mood_figures(scores: Sequence[Score], data: Path, split: str = "test") -> Figures:
    """How often the judge finds the requested mood, and how often it is right on EMOPIA's own clips."""
    clips = emopia_clips(data / "emopia.tar.xz")
    judge = fit_judge(clips["train"])
    verdicts = [(score.mood, judge.mood_of(pieces.piece_of(score))) for score in scores]
    return {
        "scores": sum(asked == heard for asked, heard in verdicts) / len(verdicts),
        "real": sum(judge.mood_of(piece) == mood for piece, mood in clips[split]) / len(clips[split]),
        "chance": 1 / len(QUADRANTS),
        "heard_as": {asked: {heard: verdicts.count((asked, heard)) for heard in QUADRANTS} for asked in QUADRANTS},
    }


def copying_figures(scores: Sequence[Score], corpus: dict[str, Sheet]) -> Figures:
    """Four-bar runs of melody that are in the training pieces. The control is the share of held-out real runs."""
    trained = copying.corpus_runs(corpus["train"])
    runs = [copying.melody_runs(score) for score in scores]
    held_out = copying.corpus_runs(corpus["valid"])
    return {
        "runs": sum(map(len, runs)),
        "scores_sharing_a_run": sum(copying.shared_runs(each, trained) > 0 for each in runs),
        "real_share": copying.shared_runs(held_out, trained) / max(len(held_out), 1),
    }
