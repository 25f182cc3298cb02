"""The analysers of whole clips and songs."""

from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from cutscore.analysis.cache.analyser import Analyser, as_one_task
from cutscore.analysis.footage.clip import ClipAnalysis
from cutscore.analysis.footage.dynamics import Dynamics, analyse_dynamics
from cutscore.analysis.footage.watching import analyse_clip
from cutscore.analysis.models.backbone import fetch_backbone
from cutscore.analysis.sound.song import SongAnalysis, analyse_song

CLIP_ANALYSER = Analyser("clip", 7, "Watching footage", ClipAnalysis, analyse_clip, fetch_backbone)
CUTS_ANALYSER = Analyser("cuts", 1, "Finding cuts", Dynamics, as_one_task(partial(analyse_dynamics, with_flow=False)))
DYNAMICS_ANALYSER = Analyser("dynamics", 1, "Following the motion", Dynamics, as_one_task(analyse_dynamics))
SONG_ANALYSER: Analyser[Path, SongAnalysis] = Analyser(
    "song", 3, "Listening to songs", SongAnalysis, as_one_task(analyse_song)
)


@cache
def edition() -> tuple[str, int, int]:
    """What every worker of a cluster must share with the command: the release, and the versions of its analysers."""
    return version("cutscore"), SONG_ANALYSER.version, CLIP_ANALYSER.version
