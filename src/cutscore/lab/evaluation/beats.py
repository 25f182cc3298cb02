"""The shipped beat tracker's figures on recordings that it was not trained on, beside librosa's."""

from pathlib import Path

import numpy as np

from cutscore.analysis.sound.beats import track_beats
from cutscore.core import CutscoreError, Floats, Progress
from cutscore.lab.evaluation.figures import Figure, pooled, with_interval
from cutscore.lab.training.beats.examples import Recording, annotated_recordings, listen
from cutscore.media.audio import whole_song
from cutscore.request.jobs import EvaluateRequest

TOLERANCE = 0.07  # Seconds, as is usual for beat F.
CUT_TOLERANCE = 0.05
"""How near to a beat a cut must be, in seconds."""

_LIBROSA_RATE = 22050


def evaluate_beats(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    """Figures for the `test` split of the folder `beats`, then for `valid` and `test` together."""
    recordings = annotated_recordings(request.data, ("valid", "test"))
    measures, figures = [], []
    for recording in recordings:
        measures.append(_measures(recording))
        progress("Tracking beats", len(measures), len(recordings))
    for splits in ["test"], ["valid", "test"]:
        if chosen := [place for place, recording in enumerate(recordings) if recording.split in splits]:
            groups = [recordings[place].group for place in chosen]
            for name in measures[0]:
                values = np.array([measures[place][name] for place in chosen])
                figures.append(with_interval(f"{name}, {'+'.join(splits)}", values, groups, pooled))
    return figures


def f_measure(found: Floats, annotated: Floats, tolerance: float = TOLERANCE) -> float:
    """The F-measure of two sorted series of seconds, matched one to one. No opening seconds are left out."""
    matches = next_found = 0
    for time in annotated:
        while next_found < len(found) and found[next_found] < time - tolerance:
            next_found += 1
        if next_found < len(found) and found[next_found] <= time + tolerance:
            matches, next_found = matches + 1, next_found + 1
    return 2 * matches / total if (total := len(found) + len(annotated)) else 1.0


def lags(found: Floats, annotated: Floats) -> Floats:
    """How many seconds each found time is after the annotated one nearest to it."""
    marks = np.concatenate([[-np.inf], annotated, [np.inf]])
    following = np.searchsorted(marks, found)
    late, early = found - marks[following - 1], found - marks[following]
    return np.where(late < -early, late, early)


def _measures(truth: Recording) -> dict[str, tuple[float, int]]:
    """Each measure as a sum and a count: F-measures are means over recordings, and the rest over beats."""
    beats, downbeats = track_beats(listen(truth.path))[:2]
    baseline = _librosa_beats(truth.path)
    ours, theirs = lags(beats, truth.beats), lags(baseline, truth.beats)
    matched = ours[abs(ours) <= TOLERANCE]
    beat_f, baseline_f = f_measure(beats, truth.beats), f_measure(baseline, truth.beats)
    return {
        "beat F": (beat_f, 1),
        "librosa beat F": (baseline_f, 1),
        "beat F gain over librosa": (beat_f - baseline_f, 1),
        "downbeat F": (f_measure(downbeats, truth.downbeats), 1),
        "beats within 50 ms": (float(np.sum(abs(ours) <= CUT_TOLERANCE)), len(ours)),
        "librosa beats within 50 ms": (float(np.sum(abs(theirs) <= CUT_TOLERANCE)), len(theirs)),
        "mean lag in ms": (1000 * float(matched.sum()), len(matched)),
    }


def _librosa_beats(path: Path) -> Floats:
    try:
        import librosa
    except ImportError as error:
        message = "Measuring beats needs librosa as its baseline: run scripts/install train,baselines"
        raise CutscoreError(message) from error
    samples = whole_song(path, rate=_LIBROSA_RATE)
    return librosa.beat.beat_track(y=samples, sr=_LIBROSA_RATE, units="time")[1]
