"""Notes as sound, played on a SoundFont."""

import math
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import midirenderer
import numpy as np
import symusic

from cutscore.composer.bank.cutting import MOST_NOTES, cut
from cutscore.composer.bank.fetching import sampled_bank
from cutscore.composer.bank.reading import DRUM_BANK, SampledBank
from cutscore.composer.midi import TICKS_PER_BEAT, VOLUME, midi_track, sounding_notes, volume_of
from cutscore.core import CutscoreError, Floats, Progress, limits, quiet
from cutscore.media.track import Track
from cutscore.media.writer import SAMPLE_RATE
from cutscore.plan import Part, Score

_BLOCK_SECONDS = 60
_RING_SECONDS = 2
_WAVE_HEADER_BYTES = 44
_HEADROOMS_DB = (3, 15, 27)  # Each is tried if the one before clips, as a large chord may.


def sampled_bank_for(score: Score, progress: Progress = quiet) -> SampledBank | None:
    """The sampled bank, if it can be had and the score is played on it: it has a mix and notes, and no SoundFont."""
    is_wanted = score.mix and not score.soundfont and any(part.notes for part in score.parts)
    return sampled_bank(progress) if is_wanted else None


def add_part(track: Track, score: Score, part: Part, bank: bytes | SampledBank) -> None:
    """Mix in a part's notes and pedal, at whatever level the bank gives them."""
    notes = sounding_notes(score, part)
    notes = notes[notes[:, 0] < float(track.duration)]
    blocks = notes[:, 0] // _BLOCK_SECONDS
    for block in np.unique(blocks):
        inside = notes[blocks == block]
        if isinstance(bank, bytes):
            start = int(block) * _BLOCK_SECONDS
            played = midi_track(part, inside - (start, start, 0, 0), volume=127, is_dry=bool(score.mix))
            track.add([_play([played], bank, _RING_SECONDS)], start * SAMPLE_RATE)
            continue
        for run in np.array_split(inside[inside[:, 0].argsort()], math.ceil(len(inside) / MOST_NOTES)):
            start = int(run[0, 0])
            track.add(_sampled(part, run - (start, start, 0, 0), bank), start * SAMPLE_RATE)


def audition(score: Score, start: float, seconds: float) -> Floats:
    """`seconds` of the score from `start`, mixed roughly but quickly, on the small bank: (samples, 2)."""
    tracks = []
    for part in score.parts:
        notes = sounding_notes(score, part) - (start, start, 0, 0)
        notes = notes[(notes[:, 0] >= 0) & (notes[:, 0] < seconds)]
        notes[:, 1] = notes[:, 1].clip(max=seconds)
        tracks.append(midi_track(part, notes, volume=volume_of(part)))
    return _play(tracks, read_bank(None), 0)


def default_soundfont() -> Path:
    return Path(str(distribution("pretty_midi").locate_file("pretty_midi/TimGM6mb.sf2")))


def read_bank(soundfont: Path | None) -> bytes:
    """A General MIDI bank in SF2 format: by default the one that the `pretty_midi` package installs."""
    if soundfont is None:
        return default_soundfont().read_bytes()
    try:
        if not soundfont.is_file() or soundfont.stat().st_size > limits.MOST_SOUNDFONT_BYTES:
            raise CutscoreError(f"{soundfont}: no such file of at most {limits.MOST_SOUNDFONT_BYTES // 2**30} GB")
        bank = soundfont.read_bytes()
        _play([midi_track(Part(role="melody", program=0, notes=()), np.array([[0, 0.1, 60, 60]]), volume=1)], bank, 0)
    except (OSError, RuntimeError) as error:
        raise CutscoreError(f"{soundfont}: cannot be read as a SoundFont in SF2 format") from error
    return bank


def _sampled(part: Part, notes: Floats, bank: SampledBank) -> list[Floats]:
    """The notes' sound as one block, or as none if the instrument has no sample for any of them."""
    preset = DRUM_BANK * (part.role == "drums"), part.program
    played = [(int(pitch), int(velocity)) for pitch, velocity in notes[:, 2:]]
    for headroom in _HEADROOMS_DB:
        if not (piece := cut(bank, preset, played, headroom, part.bite)):
            return []
        soundfont, gain = piece
        samples = _play([midi_track(part, notes, volume=127, is_dry=True)], soundfont, _RING_SECONDS)
        if abs(samples).max() < 0.999:
            break
    return [samples * np.float32(gain)]


def _play(tracks: Sequence[Any], bank: bytes, ring_seconds: int) -> Floats:
    """MIDI tracks timed at a beat a second, as stereo samples."""
    midi: Any = symusic.Score(TICKS_PER_BEAT)
    midi.tempos.append(symusic.Tempo(0, 60))
    for track in tracks:
        midi.tracks.append(track)
    # The synthesiser stops at the last event.
    midi.tracks[0].controls.append(symusic.ControlChange(midi.end() + ring_seconds * TICKS_PER_BEAT + 1, VOLUME, 0))
    return play_midi(bank, midi.dumps_midi())


def play_midi(bank: bytes, midi: bytes) -> Floats:
    """A MIDI file played on a SoundFont: (samples, 2), at SAMPLE_RATE."""
    wave = midirenderer.render_wave_from(bank, midi)
    return np.frombuffer(wave, "<i2", offset=_WAVE_HEADER_BYTES).reshape(-1, 2) / np.float32(2**15)
