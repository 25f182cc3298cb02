"""Transcribes one MIDI file onto a sheet."""

from dataclasses import replace

import numpy as np

from cutscore.composer import sheet as layout
from cutscore.composer.parts import BASS, DRUMS, HARMONY, MELODY, PAD, VOICES_OF_ROLE
from cutscore.composer.sheet import LEAD_IN, STEPS, Sheet
from cutscore.core import Ints
from cutscore.lab.training.composer import harmony
from cutscore.lab.training.composer.roles import assign_roles
from cutscore.lab.training.composer.sources import Source, Track, read_tracks
from cutscore.lab.training.composer.structure import echoes_of, phrase_places

LEAST_BARS = 8
MIDDLE_PITCH = {MELODY: 71, BASS: 39, HARMONY: 60, PAD: 65}
_LOWEST_PITCH, _HIGHEST_PITCH = 21, 108


def transcribe(source: Source, *, with_drums: bool = True) -> Sheet | None:
    """The piece as a sheet, or None if it is too short or has no pitched part on the grid."""
    tracks, tempo = read_tracks(source)
    if not tracks:
        return None
    bars = max(int(track.start.max()) for track in tracks) // STEPS + 2
    if source.beats is None:
        delay = harmony.downbeat_delay(harmony.chroma_of(_pitched(tracks), bars))
        tracks = [replace(track, start=track.start + delay) for track in tracks]
    shifts = harmony.transpositions(harmony.chroma_of(_pitched(tracks), bars))
    tracks = [track if track.is_drum else _transposed(track, shifts) for track in tracks]

    parts = assign_roles(tracks) if source.beats is None else _named_parts(tracks)
    if not with_drums:
        parts.pop(DRUMS, None)
    if not parts.keys() - {DRUMS}:
        return None
    first = min(int(part.start.min()) for part in parts.values()) // STEPS
    end = max(int(part.start.max()) for part in parts.values()) // STEPS + 1
    if end - first < LEAST_BARS:
        return None

    sheet = layout.blank_sheet(end - first, tempo)
    body = sheet[LEAD_IN:]
    for role, part in parts.items():
        _write_part(body, role, replace(part, start=part.start - first * STEPS))
    _count_notes(body)
    lowest = parts.get(BASS) or _left_hand(parts.get(HARMONY))
    if BASS not in parts and lowest is not None and len(lowest.start) > len(body) and parts[HARMONY].program < 8:
        body["instrument"][:, HARMONY] = layout.TWO_HANDED_PIANO
    bass_chroma = harmony.chroma_of([lowest] if lowest else [], bars)
    body["chord"] = harmony.chords_of(harmony.chroma_of(_pitched(tracks), bars), bass_chroma)[first:end]
    body["minor"] = harmony.is_minor(body["chord"])
    body["echo"] = echoes_of(sheet)
    body["phrase"] = phrase_places(sheet)
    return sheet


def in_signature(sheet: Sheet, signature: int) -> Sheet:
    """A piece in 4/4 with the steps that another signature leaves out made silent, since the corpus has no other."""
    sheet = sheet.copy()
    body = sheet[LEAD_IN:]
    body["signature"] = signature
    for field in "pitch", "duration", "velocity":
        body[field] *= layout.STEPS_PLAYED[signature, :, None]
    _count_notes(body)
    body["echo"] = echoes_of(sheet)
    return sheet


def _count_notes(body: Sheet) -> None:
    body["strength"] = (body["pitch"] > 0).sum(axis=3)
    body["density"] = (body["strength"] > 0).sum(axis=2)
    body["playing"] = body["density"] > 0


def _pitched(tracks: list[Track]) -> list[Track]:
    return [track for track in tracks if not track.is_drum]


def _named_parts(tracks: list[Track]) -> dict[int, Track]:
    roles = {"MELODY": MELODY, "PIANO": HARMONY}
    return {roles[track.name]: track for track in tracks if track.name in roles}


def _left_hand(piano: Track | None) -> Track | None:
    return piano.only(piano.pitch < piano.pitch.mean() - 8) if piano else None


def _transposed(track: Track, shifts: Ints) -> Track:
    # Every key of the piece moves the same way round, so that a change of key is no leap of an octave.
    usual = int(np.median(shifts))
    return replace(track, pitch=track.pitch + usual + (shifts[track.start // STEPS] - usual + 6) % 12 - 6)


def _write_part(body: Sheet, role: int, part: Track) -> None:
    if role == PAD:
        part = _struck_each_bar(part)
    if role != DRUMS:
        part = replace(part, pitch=part.pitch + 12 * round((MIDDLE_PITCH[role] - part.pitch.mean()) / 12))
    part = part.only((part.pitch >= _LOWEST_PITCH) & (part.pitch <= _HIGHEST_PITCH) & (part.start < len(body) * STEPS))
    if not len(part.start):
        return
    part = _thinned(part, role)
    bar, step = np.divmod(part.start, STEPS)
    voice = _voice_of(part)
    duration = part.duration.clip(1, STEPS)
    if VOICES_OF_ROLE[role] == 1:
        duration[:-1] = np.minimum(duration[:-1], np.diff(part.start))
    middle = layout.VELOCITY_CLASSES // 2
    loudness = np.round((part.velocity - np.median(part.velocity)) / layout.VELOCITY_WIDTH)
    body["pitch"][bar, role, step, voice] = part.pitch
    body["duration"][bar, role, step, voice] = duration
    body["velocity"][bar, role, step, voice] = loudness.clip(-middle, middle) + middle
    body["instrument"][:, role] = part.program // 8
    body["register"][:, role] = 0 if role == DRUMS else part.pitch.mean() // layout.REGISTER_WIDTH


def _struck_each_bar(part: Track) -> Track:
    """Long notes cut at bar lines, so that a held chord is on the sheet in every bar that it sounds."""
    pieces = np.where(part.duration > STEPS, (part.start % STEPS + part.duration + STEPS // 2) // STEPS, 1).clip(1, 8)
    note = np.repeat(np.arange(len(pieces)), pieces)
    piece = np.arange(len(note)) - (np.cumsum(pieces) - pieces)[note]
    part = part.only(note)
    start = np.maximum(part.start, (part.start // STEPS + piece) * STEPS)
    end = np.where(piece < pieces[note] - 1, (start // STEPS + 1) * STEPS, part.start + part.duration)
    return replace(part, start=start, duration=end - start)


def _thinned(part: Track, role: int) -> Track:
    """In order of time and pitch, with no note twice, and no more notes an onset than the role has voices."""
    part = part.only(np.unique(part.start * 128 + part.pitch, return_index=True)[1])
    voice, voices = _voice_of(part), VOICES_OF_ROLE[role]
    above = np.bincount(part.start)[part.start] - 1 - voice
    if role == MELODY:
        return part.only(above == 0)
    if role in (BASS, DRUMS):
        return part.only(voice < voices)
    return part.only((voice == 0) | (above < voices - 1))


def _voice_of(part: Track) -> Ints:
    return np.arange(len(part.start)) - np.searchsorted(part.start, part.start)
