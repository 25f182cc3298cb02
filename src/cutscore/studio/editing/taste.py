"""What the studio learns of the user's taste. It is kept apart from the work, and holds in every project."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from cutscore.core import CutscoreError, log, quiet
from cutscore.media.discovery import Found
from cutscore.songs.taste.hearing import verdicts_on
from cutscore.songs.taste.liking import Kind
from cutscore.songs.taste.verdicts import Verdict, changed_verdicts, read_verdicts, standing
from cutscore.studio.editing.songs import Offer
from cutscore.studio.keeping.work import Work, id_of


def known_verdicts() -> list[Verdict]:
    with suppress(CutscoreError):  # The ranking tells of the fault.
        return standing(read_verdicts())
    return []


def verdict_id(verdict: Verdict) -> str:
    return id_of(verdict.digest, verdict.track)


def project_of(folder: Path, work: Work) -> str:
    """Stands for one video: a project's folder is used again for new footage."""
    return id_of(folder, [each.source for each in work.footage[:1]])


def refusals_of(offers: Sequence[Offer], verdicts: Sequence[Verdict]) -> dict[str, Verdict]:
    """By an offer's id, the refusal of its song."""
    refusals = Kind([each for each in verdicts if each.opinion == "refused" and each.is_current])
    is_refused = refusals.holds(np.array([offer.profile for offer in offers])) if offers else []
    return {offer.id: refusals.nearest(offer.profile) for offer, is_it in zip(offers, is_refused, strict=True) if is_it}


def note_choice(folder: Path, before: Work, work: Work, offers: Sequence[Offer]) -> None:
    """Count the work's song as a pick if the user has just taken it over the first of `offers`.

    A video has one pick at most, so a song that was only tried, or whose choice was undone, leaves no trace.
    """
    project, song = project_of(folder, work), work.song
    is_changed = (song, work.track) != (before.song, before.track) and project == project_of(folder, before)
    if not is_changed or work.settings.get("taste") is False:
        return
    is_pick = song and work.is_song_picked and not any(work.uses(each.source, each.track) for each in offers[:1])
    try:
        picks = verdicts_on([Found(song, named=True, track=work.track)], "picked", quiet) if song and is_pick else []
        if picks or any(each.project == project for each in read_verdicts()):
            with changed_verdicts() as verdicts:
                verdicts[:] = [each for each in verdicts if each.project != project]
                verdicts += [pick.but(project=project) for pick in picks[:1]]
    except CutscoreError as error:
        log.warning("Your choice of song was not added to your taste: %s", error)
