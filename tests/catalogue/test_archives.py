"""The stored form of an analysis."""

import io
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given, strategies as st
from pydantic import TypeAdapter

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.analysis.sound.song import SongFacts, analyse_song

ARCHIVE = SONG_ANALYSER.archive


@pytest.fixture(scope="module")
def analysis(song):
    return analyse_song(song)


def test_a_song_as_release_0_3_0_stored_it_opens_whole(analysis):
    arrays = {field.name: getattr(analysis, field.name) for field in fields(analysis)}
    arrays["facts"] = np.frombuffer(TypeAdapter(SongFacts).dump_json(analysis.facts), np.uint8)
    np.savez(stored := io.BytesIO(), **arrays)
    for payload in stored.getvalue(), ARCHIVE.pack(analysis):
        np.testing.assert_equal(vars(ARCHIVE.unpack(payload)), vars(analysis))


@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_a_damaged_analysis_is_never_used(analysis, place, is_torn):
    payload = bytearray(ARCHIVE.pack(analysis))
    payload[at := int(place * len(payload))] ^= 1
    assert ARCHIVE.unpack(bytes(payload[:at] if is_torn else payload)) is None
