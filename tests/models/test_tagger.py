"""The shipped tagger tells instruments apart whatever their level, and a new one learns what it is taught."""

import struct

import numpy as np
import pytest
import torch

from cutscore.analysis.sound import tags
from cutscore.analysis.sound.song import analyse_song
from cutscore.analysis.sound.spectrum import spectrum_of
from cutscore.core import quiet
from cutscore.jobs.samples.files import sample_songs
from cutscore.lab.training.tagger import fit as fitting
from cutscore.lab.training.tagger.checkpoint import arrays_of
from cutscore.lab.training.tagger.examples import Example
from cutscore.songs.matching.profile import KIND, profile_of


def test_a_piano_piece_and_an_electronic_one_get_their_tags():
    piano, _, electronic = (profile_of(analyse_song(song).features)[KIND] for song in sample_songs())
    odds = tags.load_tags().odds
    assert odds(piano, "piano") > odds(electronic, "piano") + 2
    assert odds(electronic, "techno") > odds(piano, "techno") + 2


def test_neither_level_nor_the_blocks_of_a_long_song_change_its_traits(monkeypatch):
    noise = np.random.default_rng(0).normal(size=30 * 16000).astype(np.float32) * np.sin(np.arange(30 * 16000) / 3000)

    def traits(gain):
        return tags.traits_of(spectrum_of([gain * noise]).decibels(), np.arange(0, 1501, 100), tags.shipped_tagger())

    whole = traits(0.2)
    monkeypatch.setattr(tags, "_BLOCK", 400)
    assert traits(0.01) == pytest.approx(whole, abs=0.01)


def test_training_learns_a_planted_trait(monkeypatch):
    rng, examples = np.random.default_rng(0), []
    for side in [-1, 1] * 4:
        decibels = -30 + side * np.linspace(-10, 10, 64) + rng.normal(size=(320, 64))
        examples.append(Example(decibels, *(side + 0.1 * rng.normal(size=(40, width)) for width in (200, 60))))
    monkeypatch.setattr(fitting, "_BATCH", 4)
    monkeypatch.setattr(fitting, "_WARM_UP_STEPS", 1)
    targets = fitting.targets_for(examples)
    network = fitting.fit(examples, targets, 12, 0, quiet)
    with torch.no_grad():
        guessed = network(torch.tensor(np.array([each.decibels for each in examples]), dtype=torch.float32))
    wanted = [targets.traits(each.gist)[:, 0].mean() for each in examples]
    assert np.corrcoef(guessed[..., 0].mean(dim=1), wanted)[0, 1] > 0.9


def test_a_checkpoint_is_read_with_its_shared_keys():
    def entry(shared, key, fields):
        return bytes([shared, len(key), len(fields)]) + key + fields

    shape = b"\x12\x04\x12\x02\x08\x02"
    index = entry(0, b"", b"\x08\x01") + entry(0, b"dense/bias", b"\x08\x01" + shape + b"\x28\x08")
    index += entry(6, b"kernel", b"\x08\x01" + shape + b"\x20\x08\x28\x08") + bytes(4)
    arrays = arrays_of(index, struct.pack("<4f", 1, 2, 3, 4))
    assert {name: array.tolist() for name, array in arrays.items()} == {"dense/bias": [1, 2], "dense/kernel": [3, 4]}
