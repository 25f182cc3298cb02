"""What analysis tells of a work: its clips and songs, the faults of its files, and how its cut can be revised."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cutscore.analysis.footage.clip import ClipAnalysis
from cutscore.core import CutscoreError, log
from cutscore.edit.revising.reviser import Reviser
from cutscore.rendering.timelines.layout import Marker
from cutscore.rendering.timelines.markers import markers_of
from cutscore.songs.taste.verdicts import Verdict
from cutscore.studio.editing.cutting import Cutter
from cutscore.studio.editing.songs import Offer
from cutscore.studio.editing.taste import known_verdicts
from cutscore.studio.keeping.work import Chosen, Role, Work


@dataclass
class Survey:
    """An empty one stands for a work whose files have not been read yet."""

    files: dict[tuple[Role, Chosen], list[Path]] = field(default_factory=dict)
    faults: dict[tuple[Role, Path], str] = field(default_factory=dict)
    clips: dict[Path, ClipAnalysis] = field(default_factory=dict)
    """The usable ones, in shooting order."""
    offers: Sequence[Offer] = ()
    verdicts: Sequence[Verdict] = ()
    reviser: Reviser | None = None
    markers: Sequence[Marker] = ()
    is_playable: bool = True


def survey_of(work: Work, cutter: Cutter) -> Survey:
    survey, sources, removed = Survey(), cutter.sources, set(work.removed)
    roles: list[Role] = ["footage", "music"]
    for role in roles:
        survey.faults |= {(role, path): why for path, why in sources.faults(sources.files(work, role), role).items()}
        for source in getattr(work, role):
            paths = (file.path for file in sources.files_of(source, role))
            survey.files[role, source] = [path for path in paths if path not in removed]
    with suppress(CutscoreError):  # The fault is told when a cut is asked for.
        key, footage = sources.footage(work, cutter.settings(work))
        survey.clips = dict(zip(footage.story.paths, footage.story.clips, strict=True))
        left_out = (file.path for file in sources.usable(work, "footage") if file.path not in survey.clips)
        survey.faults |= {("footage", path): sources.left_out(key, path) for path in left_out}
        survey.offers = cutter.offers(work)
    survey.verdicts = known_verdicts()
    if work.plan:
        try:
            survey.reviser, survey.markers = cutter.whole_reviser(work), markers_of(work.plan, cutter.progress)
        except CutscoreError as error:
            survey.is_playable = False
            log.warning("The cut cannot be shown. Put its files back, or make a new one. %s", error)
    return survey
