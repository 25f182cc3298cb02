"""Mixes a score's parts: their levels, tone and place, the room, and the close.

No step depends on the sound of another part, so the stems add up to the mix.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from cutscore.composer.layers import with_layers
from cutscore.composer.midi import expression_at, timed_notes
from cutscore.composer.parts import DRUM_KIN, KICK
from cutscore.composer.reverb import reverberation
from cutscore.composer.synthesis import add_part, read_bank, sampled_bank_for
from cutscore.core import Floats, Progress, quiet
from cutscore.media.filters import Step
from cutscore.media.loudness import released
from cutscore.media.track import Track, silent_track, through
from cutscore.media.writer import SAMPLE_RATE
from cutscore.plan import Part, Score
from cutscore.plan.score import SIXTEENTHS_PER_BEAT, Mix

_STEPS_A_SECOND = 100  # Of a part's gain.
_PART_RMS = 10 ** (-27 / 20)  # Of a part at level 0, while it plays.
_MOST_GAIN = {False: 60, True: 600}  # By whether there is a mix, whose samples keep their detail when soft.
_LONGEST_FADE_SECONDS = 2.5
_SHORTEST_FADE_SECONDS = 0.25
# The compressor halves what a part rises by beyond a threshold over its own level, and so spares the limiter.
_THRESHOLD_DB, _SLOPE, _RELEASE_DB_A_SECOND = 3, 0.5, 25
_PUMP_SECONDS = 0.28
_WIDTH_SECONDS = 0.013  # A copy this late, added on one side and taken from the other, is heard as width.
_ECHO_SIXTEENTHS, _ECHOES, _FEEDBACK = 3, 3, 0.5
_CLEAN_PEAK_DB = 20  # Over a part's level: the ceiling, with no drive.
_AMPLIFIER_DB, _LOUDSPEAKER_HERTZ = 18, 6_000  # So much drive would fizz without a guitar amplifier's loudspeaker.
_BASS_HERTZ, _MIDDLE_HERTZ, _PRESENCE_HERTZ, _TREBLE_HERTZ = 110, 500, 1_500, 3_000
_TAPE_HERTZ = 18_000, 4_500  # the top of a new tape, and of a worn one
_WOW_HERTZ, _WOW_SAMPLES = 0.55, 48  # A millisecond either way at this rate bends the pitch by six cents.


def add_score(track: Track, score: Score, progress: Progress = quiet, *, role: str | None = None) -> None:
    """Mix in every part, or those of one role. Each is measured as it comes out, and brought to its own level."""
    parts = [each for part in score.parts if role in (None, part.role) for each in with_layers(score, part)]
    if not parts:
        return
    bank = sampled_bank_for(score, progress) or read_bank(score.soundfont)
    duration = min(score.duration, track.duration)
    with silent_track(duration) as whole, silent_track(duration) as sent:
        for done, part in enumerate(parts):
            progress("Playing the score", done, len(parts))
            with silent_track(duration) as alone:
                add_part(alone, score, part, bank)
                _send(alone, score, part, whole, sent)
        if score.mix:
            whole.add(reverberation(sent, score.mix.room))
        blocks = _wavering(whole, score.mix.tape) if score.mix and score.mix.tape else whole.blocks()
        track.add(_dying_away(through(blocks, _tone(score.mix)), whole.length, score))
    progress("Playing the score", len(parts), len(parts))


def _send(alone: Track, score: Score, part: Part, whole: Track, sent: Track) -> None:
    """Add a part's sound to the `whole`, with its later copies, and to what is `sent` to the room."""
    if part.low_cut or part.drive or part.treble:
        alone.replace(through(_saturated(alone, part.drive), _own_tone(part)))
    alone.scale(_gains(alone.powers(_STEPS_A_SECOND), score, part))
    whole.add(_with_copies(alone, score, part))
    if part.reverb and score.mix:
        sent.add(np.float32(part.reverb) * block for block in alone.blocks())


def _saturated(alone: Track, drive: float) -> Iterable[Floats]:
    """A part's blocks, pushed by `drive` decibels against a soft ceiling that is set by its own level."""
    if not drive:
        return alone.blocks()
    gain = np.float32(10 ** ((drive - _CLEAN_PEAK_DB) / 20) / _playing_rms(alone.powers(_STEPS_A_SECOND)))
    return (np.tanh(gain * block) * np.float32(_PART_RMS) for block in alone.blocks())


def _own_tone(part: Part) -> Iterator[Step]:
    if part.low_cut:
        yield "highpass", {"f": part.low_cut}
    if part.drive >= _AMPLIFIER_DB:
        yield from [("lowpass", {"f": _LOUDSPEAKER_HERTZ})] * 2
    if part.treble:
        yield "highshelf", {"f": _PRESENCE_HERTZ, "g": part.treble, "t": "q", "w": 0.6}


def _with_copies(alone: Track, score: Score, part: Part) -> Iterator[Floats]:
    """A part's blocks, with its width and its echoes."""
    copies = [
        (round(seconds * SAMPLE_RATE), np.array([sides, sides], np.float32) / 2)
        for seconds, sides in _copies(score, part)
    ]
    for start in range(0, alone.length, SAMPLE_RATE):
        block = alone.read(start, SAMPLE_RATE).copy()
        for delay, spread in copies:
            if (wait := max(delay - start, 0)) < len(block):
                block[wait:] += alone.read(start + wait - delay, len(block) - wait) @ spread
        yield block


def _copies(score: Score, part: Part) -> Iterator[tuple[float, tuple[float, float]]]:
    """The delay of each copy of a part, and its gain on the left and the right. Echoes go from side to side."""
    if part.width:
        yield _WIDTH_SECONDS, (part.width, -part.width)
    for count in range(_ECHOES if part.echo else 0):
        gain = part.echo * _FEEDBACK**count
        beats = (count + 1) * _ECHO_SIXTEENTHS / SIXTEENTHS_PER_BEAT[score.metre]
        yield beats * 60 / score.mean_tempo(), (0, gain) if count % 2 else (gain, 0)


def _gains(power: Floats, score: Score, part: Part) -> Floats:
    """Factors (steps,) that compress a part of that `power`, shape it by its swells and pump, and set its level."""
    times = (np.arange(len(power)) + 0.5) / _STEPS_A_SECOND
    gains = (expression_at(part, score.beats_at(times)) / 127) ** 2
    if score.mix:
        excess = (10 * np.log10(power.clip(1e-20)) - 20 * np.log10(_playing_rms(power)) - _THRESHOLD_DB).clip(0)
        gains *= 10 ** (-released(_SLOPE * excess, _RELEASE_DB_A_SECOND / _STEPS_A_SECOND) / 20)
    if part.pump:
        kicks = _kicks(score)
        since = times - kicks[kicks.searchsorted(times, "right") - 1]
        gains *= 10 ** (-part.pump * np.cos((since / _PUMP_SECONDS).clip(max=1) * np.pi / 2) ** 2 / 20)
    level = min(_PART_RMS / _playing_rms(power * gains**2), _MOST_GAIN[bool(score.mix)])
    return gains * level * 10 ** (part.level / 20)


def _kicks(score: Score) -> Floats:
    """When the kick drum is struck, in order, after one stroke that is long past."""
    kits = [timed_notes(score, part) for part in score.parts if part.role == "drums"]
    return np.sort(np.concatenate([[-np.inf], *(notes[np.isin(notes[:, 2], DRUM_KIN[KICK]), 0] for notes in kits)]))


def _playing_rms(power: Floats) -> float:
    """The level of a part with its rests left out: those half seconds that are 10 dB below the mean."""
    starts = np.arange(0, len(power), _STEPS_A_SECOND // 2)
    power = np.add.reduceat(power, starts) / np.diff(starts, append=len(power))
    return max(float(np.sqrt(power[power >= power.mean() / 10].mean())), 1e-9)


def _tone(mix: Mix | None) -> Iterator[Step]:
    if mix and mix.bass:
        yield "lowshelf", {"f": _BASS_HERTZ, "g": mix.bass, "t": "q", "w": 0.7}
    if mix and mix.middle:
        yield "equalizer", {"f": _MIDDLE_HERTZ, "g": mix.middle, "t": "q", "w": 0.7}
    if mix and mix.treble:
        yield "highshelf", {"f": _TREBLE_HERTZ, "g": mix.treble, "t": "q", "w": 0.5}
    if mix and mix.tape:
        yield "lowpass", {"f": np.interp(mix.tape, (0, 1), _TAPE_HERTZ)}


def _wavering(track: Track, wear: float) -> Iterator[Floats]:
    """The track's blocks, read at an uneven speed. FFmpeg's `vibrato` would start with a burst of stray memory."""
    for start in range(0, track.length, SAMPLE_RATE):
        places = np.arange(start, min(start + SAMPLE_RATE, track.length))
        read = places + wear * _WOW_SAMPLES * np.sin(2 * np.pi * _WOW_HERTZ * places / SAMPLE_RATE)
        around = track.read(first := max(start - _WOW_SAMPLES, 0), SAMPLE_RATE + 2 * _WOW_SAMPLES)
        yield np.column_stack([np.interp(read - first, np.arange(len(side)), side) for side in around.T])


def _dying_away(blocks: Iterable[Floats], length: int, score: Score) -> Iterator[Floats]:
    """Lets the last chord fade by the last of `length` samples, as strings and pads would not by themselves."""
    last_note = max(timed_notes(score, part)[:, 0].max(initial=0) for part in score.parts)
    seconds = np.clip(0.85 * (float(score.duration) - last_note), _SHORTEST_FADE_SECONDS, _LONGEST_FADE_SECONDS)
    left = length
    for block in blocks:
        openness = np.minimum((left - 1 - np.arange(len(block), dtype=np.float32)) / (seconds * SAMPLE_RATE), 1)
        yield block * np.sin(openness * np.pi / 2)[:, None] ** 2 if openness[-1] < 1 else block
        left -= len(block)
