from fractions import Fraction

import pytest

from cutscore import Plan
from support.making import write_clip


@pytest.fixture(scope="session")
def camera(tmp_path_factory):
    """Makes a clip of 4 s at a rate, with a camera's timecode track if a label is given."""
    folder = tmp_path_factory.mktemp("camera")

    def clip(rate, label=None, name=None):
        path = folder / (name or f"{float(rate):.3f} {(label or 'none').replace(':', '').replace(';', 'd')}.mov")
        if not path.exists():
            write_clip(path, 4, size=(64, 36), rate=rate, tags={"timecode": label} if label else None)
        return path

    return clip


@pytest.fixture(scope="session")
def plan_of(song):
    """Makes a plan from shots as (file, seconds into it, frames of the result, further fields)."""

    def plan(rate, shots, **fields):
        listed, start = [], Fraction(0)
        for source, source_start, frames, *more in shots:
            times = {"source_start": source_start, "start": start, "duration": frames / Fraction(rate)}
            listed.append({"source": source, **times, **(more[0] if more else {})})
            start += times["duration"]
        music = {"source": song, "excerpts": [{"source_start": 2, "start": 0, "duration": start}]}
        picture = {"width": 64, "height": 36, "rate": rate}
        return Plan.model_validate({"version": 1, "picture": picture, "music": music, "shots": listed} | fields)

    return plan
