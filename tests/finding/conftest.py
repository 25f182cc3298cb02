import pytest

from support.drawings import chessboard, rainbow, smiley
from support.making import write_clip


@pytest.fixture(scope="package")
def drawn(tmp_path_factory):
    """Clips whose names say nothing: a rainbow; a chessboard; a smiley that is cut to a rainbow at 4 s."""
    folder = tmp_path_factory.mktemp("drawn")
    write_clip(folder / "a.mp4", 6, paint=rainbow, sound=False)
    write_clip(folder / "b.mp4", 6, paint=chessboard, sound=False)
    write_clip(
        folder / "c.mp4", 7, paint=lambda time: smiley(time) if time < 4 else rainbow(time)[:, ::-1], sound=False
    )
    return folder
