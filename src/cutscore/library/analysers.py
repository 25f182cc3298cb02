"""The kinds of analysis that the library keeps, and their stored form."""

import io
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, get_type_hints

import numpy as np
from pydantic import TypeAdapter

from cutscore.analysis.clip import ClipAnalysis, analyse_clip
from cutscore.analysis.dynamics import Dynamics, analyse_dynamics
from cutscore.analysis.song import SongAnalysis, analyse_song
from cutscore.models.backbone import load_backbone

Analysis = TypeVar("Analysis", ClipAnalysis, SongAnalysis, Dynamics)


@dataclass(frozen=True)
class Analyser(Generic[Analysis]):
    """An analysis is a dataclass of `facts` and arrays, stored as one NumPy archive with the facts as JSON."""

    kind: str
    version: int
    """Raise it whenever the same file would give other values: older results are then made again."""
    stage: str
    result: type[Analysis]
    run: Callable[[Path, Executor], Analysis]
    prepare: Callable[[], object] = lambda: None
    """Called once if there is anything to analyse, so that a fault common to all files is reported once."""

    def pack(self, analysis: Analysis) -> bytes:
        arrays = {field.name: getattr(analysis, field.name) for field in fields(analysis)}
        arrays["facts"] = np.frombuffer(self._facts.dump_json(analysis.facts), np.uint8)
        np.savez(archive := io.BytesIO(), **arrays)
        return archive.getvalue()

    def unpack(self, payload: bytes) -> Analysis:
        arrays = dict(np.load(io.BytesIO(payload)))
        return self.result(self._facts.validate_json(arrays.pop("facts").tobytes()), **arrays)

    @cached_property
    def _facts(self) -> TypeAdapter[Any]:
        return TypeAdapter(get_type_hints(self.result)["facts"])


def _as_one_task(analyse: Callable[[Path], Analysis]) -> Callable[[Path, Executor], Analysis]:
    return lambda path, workers: workers.submit(analyse, path).result()


CLIP_ANALYSER = Analyser(
    "clip", 1, "Watching footage", ClipAnalysis, lambda path, workers: analyse_clip(path, workers.map), load_backbone
)
DYNAMICS_ANALYSER = Analyser("dynamics", 1, "Finding cuts", Dynamics, _as_one_task(analyse_dynamics))
SONG_ANALYSER = Analyser("song", 1, "Listening to songs", SongAnalysis, _as_one_task(analyse_song))
