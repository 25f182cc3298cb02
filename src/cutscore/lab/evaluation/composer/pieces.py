"""Scores, real music and controls in one form, so that the same code measures them all."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cutscore.composer.metres import Metre
from cutscore.composer.midi import played_notes
from cutscore.composer.sheet import STEPS, STEPS_PER_BEAT
from cutscore.core import CutscoreError, Flags, Floats, Ints
from cutscore.core.paths import cache_folder
from cutscore.lab.training.composer.corpus import Corpus, load_corpus
from cutscore.lab.training.composer.sources import Track, find_sources, read_tracks
from cutscore.plan import Score


@dataclass(frozen=True, eq=False)
class Piece:
    """Music as an array for each field of its notes.

    `step` counts sixteenths, with STEPS to each bar in any metre, and `start` and `end` are seconds.
    """

    seconds: float
    step: Ints
    start: Floats
    end: Floats
    pitch: Ints
    velocity: Ints
    is_drum: Flags

    def only(self, notes: Flags | Ints) -> Piece:
        columns = self.step, self.start, self.end, self.pitch, self.velocity, self.is_drum
        return Piece(self.seconds, *(column[notes] for column in columns))

    def pitched(self) -> Piece:
        return self.only(~self.is_drum)

    def between(self, first: float, last: float) -> Piece:
        """The notes that start from `first` to `last` seconds, timed from `first`. Bar lines stay where they were."""
        kept = self.only((self.start >= first) & (self.start < last))
        step = kept.step - kept.step.min(initial=self.step.max()) // STEPS * STEPS
        end = np.minimum(kept.end, last) - first
        return Piece(last - first, step, kept.start - first, end, kept.pitch, kept.velocity, kept.is_drum)


def piece_of(score: Score) -> Piece:
    parts = [played_notes(score, part) for part in score.parts]
    first, last, pitch, velocity = np.concatenate(parts).T
    is_drum = np.repeat([part.role == "drums" for part in score.parts], [len(notes) for notes in parts])
    metre = Metre(score.metre)
    bar, played = np.divmod(np.round(first * metre.beat_steps).astype(int), metre.bar_steps)
    step = bar * STEPS + played
    times = score.seconds_at(first), score.seconds_at(last)
    return Piece(float(score.duration), step, *times, pitch.astype(int), velocity.astype(int), is_drum)


def real_music(data: Path, split: str) -> tuple[Path, Corpus, list[Piece]]:
    """The folder of MIDI (`data/midi`, or else `data`), its corpus, and the pieces of a split with all their tracks."""
    midi = data / "midi" if (data / "midi").is_dir() else data
    corpus = load_corpus(midi, cache_folder() / "midi")
    read = (read_tracks(source) for source in find_sources(midi) if source.split == split)
    pieces = [_real_piece(tracks, tempo) for tracks, tempo in read if tracks]
    if not (pieces and len(corpus[split])):
        raise CutscoreError(f"{midi}: has no piece in its {split} split, which takes one file in twenty; add more MIDI")
    return midi, corpus, pieces


def _real_piece(tracks: list[Track], tempo: float) -> Piece:
    step, length, pitch, velocity = np.hstack([(t.start, t.duration, t.pitch, t.velocity) for t in tracks])
    is_drum = np.repeat([track.is_drum for track in tracks], [len(track.start) for track in tracks])
    start, end = np.array([step, step + length]) * 60 / tempo / STEPS_PER_BEAT
    return Piece(float(start.max()), step, start, end, pitch, velocity, is_drum)


def real_excerpt(pieces: list[Piece], seconds: float, rng: np.random.Generator) -> Piece:
    """A random stretch of that length, from a bar line of a random piece that is long enough, or of the longest."""
    long_enough = [piece for piece in pieces if piece.seconds >= seconds and not piece.is_drum.all()]
    piece = long_enough[rng.integers(len(long_enough))] if long_enough else max(pieces, key=lambda each: each.seconds)
    starts = piece.start[~piece.is_drum & (piece.step % STEPS == 0) & (piece.start + seconds <= piece.seconds)]
    first = float(rng.choice(np.unique(starts))) if len(starts) else float(piece.pitched().start.min())
    return piece.between(first, first + seconds)


def random_notes(piece: Piece, rng: np.random.Generator) -> Piece:
    """A control: as many notes over the same range, at random steps and pitches."""
    piece = piece.pitched()
    steps = int(piece.step.max()) + 1
    step = rng.integers(steps, size=len(piece.step))
    start = step * piece.seconds / steps
    pitch = rng.integers(piece.pitch.min(), piece.pitch.max() + 1, len(step))
    return Piece(piece.seconds, step, start, start + piece.end - piece.start, pitch, piece.velocity, piece.is_drum)


def looped_bar(piece: Piece) -> Piece:
    """A control: the bar of the middle note, over and over."""
    bars = int(piece.step.max()) // STEPS + 1
    middle = np.sort(piece.pitched().step)[np.count_nonzero(~piece.is_drum) // 2] // STEPS
    notes = np.flatnonzero(piece.step // STEPS == middle)
    loop = piece.only(np.tile(notes, bars))
    step = loop.step % STEPS + STEPS * np.repeat(np.arange(bars), len(notes))
    start = step * piece.seconds / bars / STEPS
    return Piece(piece.seconds, step, start, start + loop.end - loop.start, loop.pitch, loop.velocity, loop.is_drum)
