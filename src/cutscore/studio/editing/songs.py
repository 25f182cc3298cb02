"""The songs on offer, and which of them a cut is to use."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cutscore.core import Floats, Progress
from cutscore.core.time import clock
from cutscore.edit.editor import Editor
from cutscore.edit.plans import heard_ranges_of
from cutscore.edit.revising.hands import Loss
from cutscore.media.discovery import Found
from cutscore.songs.choosing import ranked_songs
from cutscore.songs.matching.ranking import Pairing
from cutscore.songs.matching.reasons import reason_for
from cutscore.songs.matching.wish import Wish
from cutscore.studio.editing.questions import Answer, Question, Terms
from cutscore.studio.editing.settings import Settings
from cutscore.studio.keeping.work import Work, id_of

_SLACK_SECONDS = 0.03  # By less than a frame, a song may be shorter than its cut.


@dataclass(frozen=True)
class Offer:
    """Times are seconds into the song."""

    source: Path
    track: int | None
    title: str
    artist: str | None
    reason: str
    seconds: float
    """How long a cut it can carry."""
    end: float
    start: float
    """Of the part that would play."""
    profile: Floats = field(compare=False)
    offset: float
    """Where the song starts in its file."""
    bars: Sequence[float]
    wish: Wish | None

    @property
    def id(self) -> str:
        return id_of(self.source, self.track)

    def lasts(self, length: float | None, start: float | None = None) -> bool:
        return (length or 0) <= self.seconds_from(start) + _SLACK_SECONDS

    def seconds_from(self, start: float | None) -> float:
        return self.seconds if start is None else self.end - start


def offers_of(editor: Editor, files: Sequence[Found], settings: Settings, progress: Progress) -> list[Offer]:
    """The songs in `files` or, with none, a shortlist of the library, best first. One that is too short comes last."""
    options, usable = settings.but(mood=None), editor.usable_seconds
    ranked = ranked_songs(editor.ranker, files, options, usable, progress, with_short=bool(files))
    offers = (offer_of(editor, each.pairing) for each in ranked)
    return sorted(offers, key=lambda offer: not offer.lasts(settings.length))


def offer_of(editor: Editor, pairing: Pairing) -> Offer:
    song, facts = pairing.song, pairing.song.facts
    heard = heard_ranges_of(editor, pairing)
    return Offer(
        source=pairing.path,
        track=pairing.track,
        title=facts.title or pairing.path.stem,
        artist=facts.artist,
        reason=reason_for(editor.ranker, pairing, heard),
        seconds=facts.seconds,
        end=facts.end,
        start=float(heard[0].start),
        profile=pairing.profile,
        offset=pairing.offset,
        bars=song.downbeats.tolist(),
        wish=pairing.wish,
    )


def song_for(work: Work, offers: Sequence[Offer], length: float | None) -> Offer | None:
    """The song in use for as long as it is on offer, and otherwise the best. If that is too short, this asks."""
    used = next((offer for offer in offers if work.uses(offer.source, offer.track)), None)
    if used and not (work.is_song_picked or work.plan or used.lasts(length)):
        used = None
    if (offer := used or next(iter(offers), None)) is None:
        return None
    start = work.song_start if used else None
    if offer.lasts(length, start):
        return offer
    seconds = max(int(offer.seconds_from(start) * 10) / 10, 1)
    answers = [Answer(f"Make it {clock(seconds)} long", Terms(music=lambda work: work.with_settings(length=seconds)))]
    if offer.lasts(length):
        answers.append(Answer("Start the song sooner", Terms(music=lambda work: work.but(song_start=None))))
    if other := next((each for each in offers if each != offer and each.lasts(length)), None):
        terms = Terms(music=lambda work: work.with_song(other.source, other.track, is_picked=True))
        answers.append(Answer(f"Use “{other.title}”", terms))
    answers.append(Answer("Compose a score", Terms(music=lambda work: work.with_settings(compose=True))))
    where = " from where you start it" * (start is not None)
    loss = Loss("song", f"The song “{offer.title}”", f"it lasts only {clock(seconds)}{where}")
    raise Question(f"The song is too short for a cut of {clock(length or 0)}.", answers, losses=[loss])


def from_start(pairing: Pairing, start: float) -> Pairing:
    return replace(pairing, start=start, length=min(pairing.length, pairing.song.facts.end - start))
