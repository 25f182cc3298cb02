"""The corpus: every piece of a split on one long sheet, cached on disk, and batches drawn from it."""

import hashlib
import zlib
from pathlib import Path

import numpy as np

from cutscore.composer.context import context_at, hints_at
from cutscore.composer.sheet import BAR, SIGNATURES, TWO_HANDED_PIANO, Sheet
from cutscore.composer.tokens import ATTRIBUTES, UNUSED, Place, places_in, tokens_at
from cutscore.core import CutscoreError, Ints
from cutscore.core.outputs import written_whole
from cutscore.lab.training.composer.description import describe
from cutscore.lab.training.composer.sources import MIDI_SUFFIXES, TRAINING_ARCHIVES, find_sources
from cutscore.lab.training.composer.transcription import in_signature, transcribe

SPLITS = ("train", "valid", "test")
WINDOW_TOKENS = 1024
# The share of training pieces that are also learnt in each other signature. Piano pieces are few, and most played.
_RECAST_SHARE, _RECAST_PIANO_SHARE = 0.07, 0.4
type Corpus = dict[str, Sheet]  # by split
type Batch = tuple[Ints, Ints, Ints]  # context, hints and tokens, each (windows, length, ...)


def load_corpus(data: Path, cache: Path) -> Corpus:
    """The sheet of each split of the MIDI in `data`, transcribed once and then mapped from `cache`."""
    paths = {split: cache / f"corpus-{fingerprint(data)}-{split}.npy" for split in SPLITS}
    if not all(path.exists() for path in paths.values()):
        pieces: dict[str, list[Sheet]] = {split: [np.zeros(0, BAR)] for split in SPLITS}
        rng = np.random.default_rng(0)
        for source in find_sources(data):
            # Drums are a third of all tokens and soon learnt, and most styles have none.
            sheet = transcribe(source, with_drums=zlib.adler32(source.midi) % 2 == 0)
            if sheet is not None:
                pieces[source.split] += versions_of(sheet, source.split, rng)
        if len(pieces["train"]) == 1:
            raise CutscoreError(f"{data}: no MIDI file to train on; pieces must be in 4/4 and at least 8 bars long")
        cache.mkdir(parents=True, exist_ok=True)
        for split, path in paths.items():
            with written_whole(path) as draft, draft.open("wb") as file:
                np.save(file, np.concatenate(pieces[split]))
    return {split: np.asarray(np.load(path, mmap_mode="r")) for split, path in paths.items()}


def versions_of(sheet: Sheet, split: str, rng: np.random.Generator) -> list[Sheet]:
    """A transcribed piece, described, and in training perhaps the same in other signatures."""
    share = _RECAST_PIANO_SHARE if (sheet["instrument"] == TWO_HANDED_PIANO).any() else _RECAST_SHARE
    others = [each for each in range(1, len(SIGNATURES)) if split == "train" and rng.random() < share]
    versions = [sheet, *(in_signature(sheet, each) for each in others)]
    for version in versions:
        describe(version, rng)
    return versions


def pieces_in(corpus: Sheet) -> list[Sheet]:
    """The pieces of one split, without their lead-ins."""
    is_lead_in = ~corpus["register"].any(axis=1)
    edges = np.flatnonzero(np.diff(is_lead_in, prepend=True, append=True))
    return [corpus[start:end] for start, end in edges.reshape(-1, 2)]


def draw_batch(sheet: Sheet, rng: np.random.Generator, *, windows: int, length: int = WINDOW_TOKENS) -> Batch:
    """Random windows of `length` consecutive tokens, each of which starts on a bar."""
    examples = [_window(sheet, int(bar), length) for bar in rng.integers(len(sheet), size=windows)]
    context, hints, tokens = (np.stack(each).astype(np.int64) for each in zip(*examples, strict=True))
    return context, hints, tokens


def _window(sheet: Sheet, bar: int, length: int) -> tuple[Ints, Ints, Ints]:
    """The context, hints and values of `length` tokens from the start of `bar`."""
    bars = 32
    while len((places := places_in(sheet, np.arange(bar, bar + bars) % len(sheet))).kind) < length:
        bars *= 2
    places = Place(*(coordinate[:length] for coordinate in places))
    tokens = tokens_at(sheet, places)
    previous_tokens = np.vstack([np.full(len(ATTRIBUTES), UNUSED), tokens[:-1]])
    leads = tokens[:, [attribute.is_lead for attribute in ATTRIBUTES]].max(axis=1)
    return context_at(sheet, places, previous_tokens), hints_at(sheet, places, leads), tokens


def fingerprint(data: Path) -> str:
    """A short hash that changes with the MIDI files in `data`, and with the sheet's layout."""
    files = (path for path in data.rglob("*") if path.suffix.lower() in MIDI_SUFFIXES or path.name in TRAINING_ARCHIVES)
    listing = sorted((path.relative_to(data).as_posix(), path.stat().st_size) for path in files)
    return hashlib.sha256(repr((listing, BAR)).encode()).hexdigest()[:12]
