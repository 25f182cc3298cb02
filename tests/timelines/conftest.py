from fractions import Fraction

import pytest

from support import plans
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
        timed = [(source, start, frames / Fraction(rate), *more) for source, start, frames, *more in shots]
        music = {"source": song, "excerpts": [{"source_start": 2, "start": 0, "duration": sum(t[2] for t in timed)}]}
        return plans.plan_of(timed, song, size=(64, 36), rate=rate, **{"music": music} | fields)

    return plan
