"""Whether a score makes way for speech, and holds its own against noise, in the files that jobs write."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np

from cutscore.analysis.sound.spectrum import SAMPLE_RATE as NOISE_RATE
from cutscore.composer.composing import MOODS
from cutscore.composer.midi import timed_notes
from cutscore.core import Floats, TimeRange
from cutscore.core.scratch import scratch_folder
from cutscore.jobs.compose import compose
from cutscore.jobs.make import make
from cutscore.jobs.render import render
from cutscore.lab.evaluation.figures import Figure, plain
from cutscore.lab.evaluation.staged import sounding_clip, talking_clip
from cutscore.lab.training.speech import noises
from cutscore.media.audio import frames_of, resampled, song_samples
from cutscore.media.writer import SAMPLE_RATE
from cutscore.plan import Plan, Score

_LINES = (
    "We got up before dawn to see the harbour, and the boats were already coming in.",
    "Nobody had told us how cold it would be.",
    "By noon the whole town was out on the quay, with music and tables of food.",
    "I think we shall come back next year.",
)
_VOICES = ("en-us+m3", "en+f4")
_NOISE_SECONDS, _NOISE_LEVEL = 12, 0.15  # The level is a root mean square: -16 dB, louder than speech usually is.


def _hum(count: int, rng: np.random.Generator) -> Floats:
    phase = 2 * np.pi * 50 * np.arange(count) / NOISE_RATE
    return sum(np.sin(harmonic * phase + rng.uniform(0, 7)) / harmonic for harmonic in range(1, 12))


NOISES: dict[str, Callable[[int, np.random.Generator], Floats]] = {
    "wind": noises.wind,
    "traffic": noises.traffic,
    "hum": _hum,
    "hiss": noises.hiss,
}


def dialogue_figures(seed: int) -> Iterator[Figure]:
    """Each measure for `compose`, and for `make` with the clips' sound kept."""
    talks = [talking_clip(_LINES, voice, seed + number) for number, voice in enumerate(_VOICES)]
    noisy = {
        name: sounding_clip((name, seed), noise_of(name, _NOISE_SECONDS, seed), np.random.default_rng(seed))
        for name in NOISES
    }
    for job in "compose", "make":
        with scratch_folder() as folder:
            counts = np.zeros((2, 2))
            for (clip, lines), mood in zip(talks, cycle(MOODS[::-3])):
                counts += melody_counts(_scored(job, clip, folder / "talk.mp4", mood=mood, seed=seed), lines)
            during, outside = counts[:, 0] / counts[:, 1]
            yield plain(
                f"melody notes a second during speech, of those outside it, {job}", during / outside, len(talks)
            )
            for (name, clip), mood in zip(noisy.items(), cycle(MOODS)):
                plan = _scored(job, clip, result := folder / "noise.mp4", mood=mood, seed=seed)
                render(plan, output=(music := folder / "music.wav"), overwrite=True)
                yield plain(f"music's share of the power with loud {name}, {job}", share_of(music, result), 1)


def noise_of(name: str, seconds: int, seed: int) -> Floats:
    """One of the NOISES, loud: mono, at SAMPLE_RATE."""
    slow = NOISES[name](seconds * NOISE_RATE, np.random.default_rng(seed))[:, None]
    sound = np.concatenate(list(resampled(frames_of([slow], NOISE_RATE), rate=SAMPLE_RATE, channels=1))).ravel()
    return (sound * _NOISE_LEVEL / sound.std()).clip(-1, 1)


def melody_counts(plan: Plan, lines: Sequence[TimeRange[Path]]) -> Floats:
    """(2, 2): the melody's notes and the seconds, while any of a clip's `lines` is heard, and at all other times."""
    score = plan.music
    assert isinstance(score, Score)
    heard = [
        [float(sound.start + time - sound.source_start) for time in (said.start, said.end)]
        for sound in plan.own_sounds
        for span in [TimeRange.lasting(sound.source_start, sound.duration, sound.source)]
        for said in (line.within(span) for line in lines if line.overlaps(span))
    ]
    starts = np.concatenate([[], *(timed_notes(score, part)[:, 0] for part in score.parts if part.role == "melody")])
    notes, seconds = sum(np.sum((starts >= start) & (starts < end)) for start, end in heard), np.diff(heard).sum()
    return np.array([[notes, seconds], [len(starts) - notes, float(plan.duration) - seconds]])


def share_of(music: Path, result: Path) -> float:
    """The share of the result's power that the music, at one gain, accounts for, so a dip counts against it."""
    sounds = [
        np.concatenate(list(song_samples(path, rate=SAMPLE_RATE, channels=2))).ravel() for path in (music, result)
    ]
    return float(np.corrcoef([sound[: min(map(len, sounds))] for sound in sounds])[0, 1] ** 2)


def _scored(job: str, clip: Path, output: Path, **options: object) -> Plan:
    call: Callable[..., Plan] = compose if job == "compose" else make
    kept = {} if job == "compose" else {"keep_speech": True, "keep_sound": True}
    return call(clip, output=output, overwrite=True, **options, **kept)
