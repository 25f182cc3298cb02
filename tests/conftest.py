import gc
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, Phase, settings

from cutscore.analysis.cache.analyser import as_one_task
from cutscore.analysis.cache.embeddings import FRAME_ANALYSER
from cutscore.analysis.cache.subjects import SUBJECTS_ANALYSER
from cutscore.analysis.models.backbone import fetch_backbone
from cutscore.analysis.models.detector import DETECTOR
from cutscore.analysis.models.siglip import prepare_for_phrases, prepare_for_pictures
from cutscore.analysis.models.whisper import prepare_whisper
from cutscore.core import quiet
from cutscore.core.imports import slow_imports
from cutscore.core.workers import local
from cutscore.media.writer import AAC_OPTIONS
from support.making import groove, scenery, write_clip, write_song
from support.recognition import embed_blindly, observe_blindly
from support.scores import score_of

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.explicit, Phase.generate],
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    # Each core has a test of its own, and idle threads would spin.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
    local._IDLE_SECONDS = 3600  # A worker that ended would have to import and load its models again.
    gc.set_threshold(50_000)
    if not hasattr(session.config, "workerinput"):  # Once, before the workers could race for it.
        with ThreadPoolExecutor() as threads:
            jobs = fetch_backbone, prepare_for_pictures, DETECTOR.prepare, prepare_whisper
            list(threads.map(lambda prepare: prepare(quiet), jobs))
        prepare_for_phrases(quiet)  # It reads the same download as the pictures' half.


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Torch's imports make millions of objects."""
    with slow_imports():
        return (yield)


@pytest.fixture(scope="session")
def run_folder(request, tmp_path_factory):
    """A folder that all of pytest's workers share, so that what one has analysed the others need not."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if hasattr(request.config, "workerinput") else own


@pytest.fixture(scope="session", autouse=True)
def _cache_of_our_own(tmp_path_factory, run_folder):
    os.environ["CUTSCORE_CACHE"] = str(run_folder / "cache")
    os.environ["CUTSCORE_TASTE"] = str(tmp_path_factory.mktemp("taste") / "taste.json")


@pytest.fixture(autouse=True)
def taste_file(tmp_path_factory, monkeypatch):
    """Each test starts with no taste, and leaves none for the next."""
    file = tmp_path_factory.getbasetemp() / "tastes" / str(uuid4()) / "taste.json"
    monkeypatch.setenv("CUTSCORE_TASTE", str(file))
    return file


@pytest.fixture(autouse=True)
def _quick_sound(request, monkeypatch):
    """Tones cannot fill AAC's bit rate, and the encoder would try each frame five times. This makes it try once."""
    if not request.node.get_closest_marker("true_sound"):
        monkeypatch.setitem(AAC_OPTIONS, "bt", "0")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CUTSCORE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def without_detection(run_folder, monkeypatch):
    """Spares the detector, half a second for each frame. The results go to a cache apart."""
    monkeypatch.setenv("CUTSCORE_CACHE", str(run_folder / "cache without detection"))
    monkeypatch.setitem(vars(SUBJECTS_ANALYSER), "run", as_one_task(observe_blindly))


@pytest.fixture
def without_recognition(run_folder, monkeypatch, without_detection):
    """Spares the image-text model too."""
    monkeypatch.setenv("CUTSCORE_CACHE", str(run_folder / "cache without recognition"))
    monkeypatch.setitem(vars(FRAME_ANALYSER), "run", as_one_task(embed_blindly))


@pytest.fixture
def without_composing(monkeypatch):
    """Spares `compose` its composer and its instruments. Every score is silent."""
    monkeypatch.setattr("cutscore.jobs.compose.best_score", lambda cues, *_, **__: score_of(cues.duration, ()))


@pytest.fixture(scope="session")
def quick_exports():
    """Torch spends a second building its table of ONNX operators for each export. This keeps the first, if it can."""
    with suppress(ImportError, AttributeError):
        from torch.onnx._internal.exporter._registration import ONNXRegistry

        ONNXRegistry.from_torchlib = staticmethod(cache(ONNXRegistry.from_torchlib))


@pytest.fixture(scope="session")
def footage(tmp_path_factory):
    """A folder of eight marked clips of 6 s, named and seeded 1 to 8. Shared: do not change it."""
    folder = tmp_path_factory.mktemp("footage")
    for seed in range(1, 9):
        write_clip(folder / f"clip{seed}.mp4", 6, seed=seed)
    return folder


@pytest.fixture(scope="session")
def song(tmp_path_factory):
    """40 s at 120 BPM, with beats from 0 and a real ending. Shared: do not change it."""
    path = tmp_path_factory.mktemp("music") / "groove.flac"
    return write_song(path, groove(120, 40, ending=True), tags={"title": "Groove", "artist": "The Tests"})


@pytest.fixture(scope="session")
def short_footage(tmp_path_factory):
    """Four silent clips of 2 s with no marks, for tests that must analyse afresh. Shared: do not change them."""
    folder = tmp_path_factory.mktemp("short")
    return [write_clip(folder / f"{seed}.mp4", 2, paint=scenery(seed, (320, 180)), sound=False) for seed in range(1, 5)]


@pytest.fixture(scope="session")
def short_song(tmp_path_factory):
    """10 s at 120 BPM. Shared: do not change it."""
    return write_song(tmp_path_factory.mktemp("short") / "groove.flac", groove(120, 10))
