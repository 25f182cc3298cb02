"""Synthetic examples: MIDI pieces mixed like records, metronomes, and sound with no pulse."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from cutscore.analysis.sound.spectrum import SAMPLE_RATE, spectrum_of
from cutscore.core import CutscoreError, Floats, Progress
from cutscore.lab.training.beats import sounds
from cutscore.lab.training.beats.examples import NO_BEATS, Example, example_of
from cutscore.lab.training.beats.instruments import Bank, Instrument, sample_bank
from cutscore.lab.training.beats.pieces import DRUMS, Part, Piece, read_piece
from cutscore.lab.training.beats.timing import SECONDS, Excerpt, in_free_time, in_time
from cutscore.lab.training.composer.sources import find_sources
from cutscore.lab.training.index_files import DATA_HINT

_SHARES = {"music": 0.84, "metronome": 0.04, "free time": 0.04, "ambient": 0.025, "speech": 0.03, "noise": 0.025}
_GUITARS, _BASSES = range(26, 32), range(32, 40)


def render_examples(
    pieces: Sequence[Piece],
    soundfonts: Sequence[Path],
    count: int,
    rng: np.random.Generator,
    progress: Progress,
    *,
    only_music: bool,
) -> list[Example]:
    """`count` examples, mostly or only of the pieces, shared evenly among `soundfonts`."""
    programs = {part.program for piece in pieces for part in piece.parts}
    examples: list[Example] = []
    for soundfont, turns in zip(soundfonts, np.array_split(np.arange(count), len(soundfonts)), strict=True):
        bank = sample_bank(soundfont, programs)
        for turn in turns:
            kind = "music" if only_music else str(rng.choice(list(_SHARES), p=list(_SHARES.values())))
            samples, beats, downbeats = _render(kind, pieces[turn % len(pieces)], bank, rng)
            if rng.random() < 0.3:
                samples += sounds.noise(rng) * samples.std() * 10 ** rng.uniform(-2.5, -0.7)
            examples.append(example_of(spectrum_of([samples]), beats, downbeats))
            progress("Rendering MIDI", len(examples), count)
    return examples


def rendered_music(midi: Path, soundfont: Path, count: int, *, seed: int) -> Iterator[Floats]:
    """The samples of an excerpt from each of up to `count` pieces in the folder `midi`."""
    pieces = read_pieces(midi, count, rng := np.random.default_rng(seed))
    bank = sample_bank(soundfont, {part.program for piece in pieces for part in piece.parts})
    return (_render("music", piece, bank, rng)[0] for piece in pieces)


def render_drills(count: int, rng: np.random.Generator) -> list[Example]:
    """Pairs of a metronome and the same clicks at random times, which only regularity tells apart."""
    examples = []
    for _ in range(count):
        samples, beats, downbeats = sounds.metronome(rng)
        click, knocks = samples[round(beats[1] * SAMPLE_RATE) :][: SAMPLE_RATE // 4], sounds.silence()
        for start in rng.uniform(0, SECONDS, rng.integers(10, 80)):
            sounds.add_at(knocks, click, start)
        examples.append(example_of(spectrum_of([samples]), beats, downbeats))
        examples.append(example_of(spectrum_of([knocks])))
    return examples


def read_pieces(midi: Path, most: int, rng: np.random.Generator, *, by_genre: bool = False) -> list[Piece]:
    """Up to `most` of the training pieces in a folder. `by_genre`, those of a rare genre may be drawn several times."""
    sources = [source for source in find_sources(midi) if source.split == "train"]
    order = rng.permutation(len(sources))
    if by_genre and (table := midi / "lakh.csv").exists():
        listed = {row["path"]: row["genre"] for row in csv.DictReader(table.read_text("utf-8").splitlines())}
        genres = [listed.get(source.name) for source in sources]
        counts = Counter(genres)
        weights = np.array([counts[genre] for genre in genres]) ** -0.5
        order = rng.choice(len(sources), 2 * most, p=weights / weights.sum())
    if not (pieces := list(islice(filter(None, (read_piece(sources[index]) for index in order)), most))):
        raise CutscoreError(f"{midi}: holds no MIDI file with a steady beat; {DATA_HINT}")
    return pieces


def _render(kind: str, piece: Piece, bank: Bank, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    if kind == "metronome":
        return sounds.metronome(rng)
    if kind == "noise":
        return sounds.surroundings(rng), NO_BEATS, NO_BEATS
    if kind == "speech":
        return mastered(sounds.speech(rng), rng), NO_BEATS, NO_BEATS
    if kind == "music":
        excerpt = in_time(piece, rng)
    else:
        gap = rng.uniform(0.8, 2) if kind == "ambient" else rng.uniform(0.2, 0.7)
        excerpt = in_free_time(piece, rng, usual_gap=gap)
    attack = rng.uniform(0.1, 1) if kind == "ambient" else 0
    return mastered(mixed(excerpt, bank, rng, attack=attack), rng), excerpt.beats, excerpt.downbeats


def mixed(excerpt: Excerpt, bank: Bank, rng: np.random.Generator, *, attack: float = 0, voices: bool = True) -> Floats:
    """The parts played together, with notes that swell for `attack` seconds. With `voices`, some sing or talk."""
    mix = sounds.silence()
    tunes = [part for part in excerpt.parts if part.program != DRUMS and np.median(part.notes[:, 2]) > 57]
    sung = (
        tunes[rng.integers(len(tunes))] if voices and tunes and len(excerpt.parts) > 1 and rng.random() < 0.55 else None
    )
    for part in excerpt.parts:
        if part is sung:
            stem, decibels = sounds.singing(part.notes, rng), 5.0
        else:
            stem = play(part, bank[part.program][rng.integers(len(bank[part.program]))], rng, attack=attack)
            decibels = 0 if part.program == DRUMS or part.program in _BASSES else -3
        stem /= float(np.max([stem.std(), abs(stem).max() / 12, 1e-6]))
        if part.program in _GUITARS and rng.random() < 0.4:
            stem = 1.5 * np.tanh(stem * rng.uniform(2, 10))
        mix += stem * 10 ** (rng.normal(decibels, 4) / 20)
    if voices and len(excerpt.beats) and rng.random() < 0.08:
        mix += sounds.speech(rng) * mix.std() * rng.uniform(0.3, 1)
    return mix


def play(
    part: Part, instrument: Instrument, rng: np.random.Generator, *, attack: float = 0, seconds: float = SECONDS
) -> Floats:
    """So many seconds of one part, whose notes are timed in seconds."""
    stem = sounds.silence(seconds)
    release = np.linspace(1, 0, round(SAMPLE_RATE * (0.04 * 2 ** rng.uniform(0, 3) + attack)), dtype=np.float32) ** 2
    if not instrument.is_kit and rng.random() < 0.15:
        attack += rng.uniform(0.01, 0.06)
    swell = np.linspace(0, 1, round(SAMPLE_RATE * attack), dtype=np.float32)
    gains = (part.notes[:, 3] / 127) ** 1.7 * rng.lognormal(0, 0.15, len(part.notes))
    gains *= rng.lognormal(0, 0.45 if instrument.is_kit else 0.1, 128)[part.notes[:, 2].astype(int)]
    for (start, end, pitch, _), gain in zip(part.notes.tolist(), gains.tolist(), strict=True):
        held = len(stem) if instrument.is_kit else round(max(end - start, 0.05) * SAMPLE_RATE)
        sound = instrument.note(int(pitch))[: held + len(release)] * gain
        sound[held:] *= release[: len(sound[held:])]
        sound[: len(swell)] *= swell[: len(sound)]
        sounds.add_at(stem, sound, start)
    return stem


def mastered(mix: Floats, rng: np.random.Generator) -> Floats:
    """The mix in a random room, and often driven into soft clipping."""
    if rng.random() < 0.8:
        length = round(SAMPLE_RATE * rng.uniform(0.2, 2))
        room = rng.standard_normal(length, np.float32) * np.exp(np.linspace(0, -7, length, dtype=np.float32))
        room *= 10 ** rng.uniform(-1, 0.05) / np.linalg.norm(room)
        room[0] = 1
        size = (len(mix) // 2**15 + 2) * 2**15  # Round, for speed, and with room for the echoes.
        mix = np.fft.irfft(np.fft.rfft(mix, size) * np.fft.rfft(room, size))[: len(mix)]
    return np.tanh(mix * (rng.uniform(0.05, 0.7) / (mix.std() + 1e-6)))
