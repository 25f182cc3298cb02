"""A song: its sound features by segment, its beats, its form and when it is sung."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from cutscore.analysis.sound.beats import track_beats
from cutscore.analysis.sound.features import sound_features
from cutscore.analysis.sound.form import form_of
from cutscore.analysis.sound.singing import singing_chances
from cutscore.analysis.sound.sketches import bar_sketches
from cutscore.analysis.sound.spectrum import FRAME_RATE, SAMPLE_RATE, Spectrum, spectrum_of
from cutscore.analysis.sound.swells import swell_starts
from cutscore.core import Floats, MediaError, limits
from cutscore.media.audio import SongSource, song_samples, song_tags, window

_SHORTEST_SECONDS = 1
_RING_SECONDS = 0.4
_LONG_SILENCE_SECONDS = 4
_LYRICS_TAG = re.compile(r"(unsynced ?|wm/)?lyrics(-.*)?")  # ID3 adds a language: lyrics-eng.
_SILENT_POWER = 1e-3  # About −80 dB below full scale.
_AUDIBLE_SHARE, _LOUD_SHARE = 1e-4, 0.03  # Of the song's usual power: 40 and 15 dB below it.


@dataclass(frozen=True)
class SongFacts:
    duration: float
    first_sound: float
    """Seconds of silence before the music starts."""
    last_sound: float
    dies_away: float | None
    """When the last loud sound is over. None for a loop or an excerpt, which is still going when the file ends."""
    title: str | None
    artist: str | None
    genre: str | None = None
    lyrics: str | None = None
    """The text of the lyrics tag, unchanged."""

    @property
    def end(self) -> float:
        """The file's end, or the music's if a long silence follows it."""
        return self.last_sound + 1 if self.duration - self.last_sound > _LONG_SILENCE_SECONDS else self.duration

    @property
    def seconds(self) -> float:
        """How long a video it can carry: long silences at either end do not count."""
        return self.end - self.first_sound * (self.first_sound > _LONG_SILENCE_SECONDS)


@dataclass(frozen=True)
class SongAnalysis:
    facts: SongFacts
    features: Floats
    """(segments, features): see `features.SOUND_FEATURES`."""
    beats: Floats
    downbeats: Floats
    sections: Floats
    """When each section starts. All times are seconds."""
    swells: Floats
    bars: Floats
    """(downbeats − 1, 32): see `bar_sketches`."""
    phrases: Floats = field(default_factory=lambda: np.zeros(1))
    """When each starts. Most last four bars, and every section starts with one."""
    choruses: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    """(choruses, 2): when each starts and ends. Where nobody sings, they are the main theme."""
    singing: Floats = field(default_factory=lambda: np.zeros(1))
    """See `singing_chances`."""

    @property
    def tempo(self) -> float | None:
        """Beats a minute, or None with too few beats to tell."""
        if len(self.beats) < 4:
            return None
        span = min(8, len(self.beats) - 1)  # One gap alone is rounded to a frame, which is several BPM.
        return 60 * span / float(np.median(self.beats[span:] - self.beats[:-span]))


def analyse_song(source: SongSource) -> SongAnalysis:
    tags = song_tags(source)
    most_samples = limits.MOST_SONG_HOURS * 3600 * SAMPLE_RATE
    spectrum = spectrum_of(window(song_samples(source, rate=SAMPLE_RATE, channels=1), 0, most_samples + 1))
    if spectrum.duration > limits.MOST_SONG_HOURS * 3600:
        raise MediaError(f"{source}: is past the limit of {limits.MOST_SONG_HOURS} hours for one song")
    if spectrum.duration < _SHORTEST_SECONDS:
        raise MediaError(f"{source}: holds less than {_SHORTEST_SECONDS} s of sound")
    if spectrum.usual_power < _SILENT_POWER:
        raise MediaError(f"{source}: is silent")
    return song_of(spectrum, tags)


def song_of(spectrum: Spectrum, tags: Mapping[str, str]) -> SongAnalysis:
    power = spectrum.mel.sum(axis=1)
    audible, loud = (np.flatnonzero(power > spectrum.usual_power * share) for share in (_AUDIBLE_SHARE, _LOUD_SHARE))
    first_sound, last_sound = max(int(audible[0]) - 2, 0) / FRAME_RATE, int(audible[-1]) / FRAME_RATE
    dies_away = int(loud[-1]) / FRAME_RATE + _RING_SECONDS
    beats, downbeats, _ = tracked = track_beats(spectrum)
    ending = dies_away if dies_away < spectrum.duration else None
    lyrics = (text[: limits.MOST_LYRICS_BYTES] for name, text in tags.items() if _LYRICS_TAG.fullmatch(name))
    named = tags.get("title"), tags.get("artist"), tags.get("genre"), max(lyrics, key=len, default=None)
    facts = SongFacts(spectrum.duration, first_sound, last_sound, ending, *named)
    swells, singing = swell_starts(spectrum), singing_chances(spectrum)
    sections, phrases, choruses = form_of(spectrum, downbeats, swells, singing)
    form = sections, swells, bar_sketches(spectrum, downbeats), phrases, choruses, singing
    return SongAnalysis(facts, sound_features(spectrum, tracked), beats, downbeats, *form)
