"""Scores written by hand, at a beat a second."""

from cutscore.plan import Part, Score


def score_of(seconds, notes, *, mix=None, others=(), **part):
    """The `notes` of a melody on the piano, unless `part` says otherwise, and any `others` beside it."""
    parts = Part(**{"role": "melody", "program": 0, "notes": notes} | part), *others
    key, tempo = {"tonic": "C", "mode": "major"}, [{"beat": 0, "bpm": 60}]
    return Score(duration=seconds, mood="calm", style="piano", key=key, tempo=tempo, mix=mix, parts=parts)
