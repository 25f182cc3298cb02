"""Composes several candidates, and lets the matcher choose among them."""

from pathlib import Path

import numpy as np

from cutscore.analysis.sound.beats import track_beats
from cutscore.analysis.sound.features import sound_features
from cutscore.analysis.sound.spectrum import SAMPLE_RATE as ANALYSIS_RATE, spectrum_of
from cutscore.composer.composing import compose_candidates
from cutscore.composer.cues import Cues
from cutscore.composer.metres import metre_of
from cutscore.composer.styles import default_style
from cutscore.composer.synthesis import audition
from cutscore.core import Floats, Progress
from cutscore.media.audio import frames_of, resampled
from cutscore.media.writer import SAMPLE_RATE
from cutscore.plan import Score
from cutscore.request import ScoreOptions
from cutscore.request.jobs import USUAL_CANDIDATES
from cutscore.songs.matching.matcher import Matcher
from cutscore.songs.matching.mood import mood_of
from cutscore.songs.matching.ranking import Ranker
from cutscore.songs.occasions.seeing import occasions_shown, plain_occasion

_AUDITION_SECONDS = 8


def with_mood[Options: ScoreOptions](
    options: Options, ranker: Ranker, progress: Progress, *, by_occasion: bool = True
) -> Options:
    """The options or, if they name no mood, with the footage's own. A plain occasion sets it, and the default style."""
    if options.mood:
        return options
    views = ranker.views(progress)
    occasion = plain_occasion(occasions_shown(views.embeddings)) if by_occasion else None
    if not (occasion and occasion.mood):
        return options.but(mood=mood_of(*ranker.emotion(views)))
    mood = mood_of(*occasion.mood)
    return options.but(mood=mood, style=options.style or default_style(mood, occasion.style))


def best_score(
    cues: Cues,
    pseudo: Floats,
    matcher: Matcher,
    options: ScoreOptions,
    progress: Progress,
    *,
    count: int = USUAL_CANDIDATES,
    weights: Path | None = None,
) -> Score:
    """Compose `count` candidates, and keep the one whose sound the matcher finds nearest to the video.

    `pseudo` is the video's pseudo song, (rows, sound features), with the rows spread evenly over its length.
    """
    assert options.mood, "`with_mood` chooses one"
    mood, style, seed = options.mood, options.style, options.seed or 0
    candidates = compose_candidates(
        cues,
        mood=mood,
        style=style,
        metre=metre_of(options),
        seed=seed,
        count=count,
        weights=weights,
        progress=progress,
    )
    length = float(cues.duration)
    start = max((length - _AUDITION_SECONDS) / 2, 0)

    def similarity(candidate: Score) -> float:
        sound = features_of(audition(candidate, start, _AUDITION_SECONDS))
        places = np.linspace(start, length - start, len(sound), endpoint=False) / length
        return float(matcher.similarity(pseudo[(places * len(pseudo)).astype(int)], sound).mean())

    best = max(candidates, key=similarity) if len(candidates) > 1 else candidates[0]
    return best.but(soundfont=options.soundfont)


def features_of(samples: Floats) -> Floats:
    """(segments, sound features), as a song's, for samples shaped (samples, 2) at SAMPLE_RATE."""
    spectrum = spectrum_of(resampled(frames_of([samples], SAMPLE_RATE), rate=ANALYSIS_RATE, channels=1))
    return sound_features(spectrum, track_beats(spectrum))
