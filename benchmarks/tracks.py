"""A large library of made-up tracks: analyses with no sound behind them."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import batched
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.analysis.cache.store import opened_store, putting
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import Floats
from cutscore.core.digests import DigestCache
from cutscore.songs.library.anchors import load_anchors
from cutscore.songs.library.catalogue import Entry, recording
from cutscore.songs.library.updating import contents_of, recipe
from cutscore.songs.lyrics.reading import LyricsFiles

# Codes cost 32 runs of PDSM for each distinct segment, which for 100,000 tracks would be an hour. So segments recur.
_TRACKS_AN_ALBUM, _SOUNDS_AN_ALBUM, _SOUNDS_A_TRACK = 20, 40, 8
_MOST_BLEND = 0.4  # The second recording's greatest share in an album's kind.
_SHIFT, _NOISE = 0.25, 0.15  # In standard deviations of a feature: for a whole album, and for each of its sounds.


def made_up(songs: Sequence[SongAnalysis], excerpts: Sequence[SongAnalysis]) -> Iterator[tuple[SongAnalysis, Floats]]:
    """Tracks without end, each with the codes of its segments.

    An album's sounds are segments of one recording, blended with another, varied as the segments of a whole song vary,
    and with noise. A track has a few of them, and a whole song's length and sections. Its sounds recur as clusters of
    that song's segments do.
    """
    rng, kinds = np.random.default_rng(0), [each.features for each in (*songs, *excerpts)]
    spread = np.concatenate(kinds).std(axis=0) + 1e-6
    changes = [song.features - song.features.mean(axis=0) for song in songs]
    forms = [KMeans(min(_SOUNDS_A_TRACK, len(each)), random_state=0).fit_predict(each / spread) for each in changes]
    while True:
        first, second = (kinds[each] for each in rng.integers(len(kinds), size=2))
        blend, change = rng.uniform(0, _MOST_BLEND), rng.choice(changes[rng.integers(len(songs))], _SOUNDS_AN_ALBUM)
        noise = _SHIFT * rng.standard_normal(len(spread)) + _NOISE * rng.standard_normal(change.shape)
        sounds = (1 - blend) * rng.choice(first, len(change)) + blend * second.mean(axis=0) + change + spread * noise
        codes = load_anchors().codes_of(sounds := sounds.astype(np.float32))
        for song in rng.integers(len(songs), size=_TRACKS_AN_ALBUM):
            order = rng.permutation(_SOUNDS_AN_ALBUM)[forms[song]]
            facts = replace(songs[song].facts, title=None, artist=None)
            yield replace(songs[song], facts=facts, features=sounds[order]), codes[order]


def fill_library(folder: Path, paths: Sequence[Path], tracks: Iterator[tuple[SongAnalysis, Floats]]) -> None:
    """Give each path the rows that `index` would write for a track, and a file of a few bytes in place of its sound."""
    lyrics, (kind, version, archive) = LyricsFiles(), (SONG_ANALYSER.kind, SONG_ANALYSER.version, SONG_ANALYSER.archive)
    for path in paths:  # All first, since a stamp waits for a file that was only just written.
        path.parent.mkdir(exist_ok=True)
        path.write_text(path.stem)
    with opened_store() as store, closing(DigestCache()) as digests:
        for some in batched(zip(paths, tracks, strict=False), 1000, strict=False):
            statements = []
            for path, (song, codes) in some:
                entry = Entry(path, folder, folder, "", digest := digests.digest_of(path), recipe())
                statements += recording(entry, contents_of(lyrics, path, song, codes))
                statements.append(putting(kind, version, digest, path, archive.pack(song)))
            store.run_together(statements)
