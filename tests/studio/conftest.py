from contextlib import ExitStack

import pytest

from cutscore.request.jobs import StudioRequest
from cutscore.studio.launch import serving
from support.making import groove, write_song
from support.studio import Studio


@pytest.fixture
def launch(tmp_path):
    """Starts a studio, after stopping the one that it started before."""
    with ExitStack() as running:

        def start(footage=None, project=tmp_path / "project", **options):
            running.close()
            address = running.enter_context(serving(StudioRequest(footage=footage, project=project, **options)))
            return running.enter_context(Studio(address, project))

        start.stop = running.close
        yield start


@pytest.fixture(scope="session")
def songs(tmp_path_factory):
    """Two of 10 s, which leaves most of the footage to spare. FFmpeg opens 24 bits far sooner than 16."""
    folder = tmp_path_factory.mktemp("songs")
    return [
        write_song(folder / f"{name}.wav", groove(tempo, 10), codec="pcm_s24le", tags={"title": name})
        for name, tempo in [("Walk", 120), ("Run", 150)]
    ]


@pytest.fixture
def studio(launch, footage, songs):
    """With its first cut made."""
    started = launch(footage, music=songs)
    assert started.settled()["view"]["cut"]
    return started
