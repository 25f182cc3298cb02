"""Changes that say what the user thinks of a song."""

from typing import Literal

from cutscore.core import log
from cutscore.media.discovery import Found
from cutscore.songs.taste.hearing import verdicts_on
from cutscore.songs.taste.verdicts import changed_verdicts, record, without
from cutscore.studio.editing.change import Change, Id
from cutscore.studio.editing.cutting import Cutter
from cutscore.studio.editing.taste import known_verdicts, refusals_of, verdict_id
from cutscore.studio.keeping.project import portable
from cutscore.studio.keeping.work import Work


class Like(Change):
    """Adds a song to the setting `like`, or takes it out."""

    do: Literal["like"]
    song: Id
    on: bool

    def applied(self, work: Work, cutter: Cutter) -> Work:
        path = portable(cutter.offer(work, self.song).source, cutter.folder).as_posix()
        others = [each for each in work.liked if each != path]
        return work.with_settings(like=[*others, *[path] * self.on] or None)


class Refuse(Change):
    """If the song is in use, the best that was not refused takes its place."""

    do: Literal["refuse"]
    song: Id

    def applied(self, work: Work, cutter: Cutter) -> Work:
        offer = cutter.offer(work, self.song)
        record(verdicts_on([Found(offer.source, named=True, track=offer.track)], "refused", cutter.progress))
        if work.is_scored or not work.uses(offer.source, offer.track):
            return work
        refused = refusals_of(offers := cutter.offers(work), known_verdicts())
        if other := next((each for each in offers if each.id not in refused), None):
            return cutter.cut(work.with_song(other.source, other.track))
        log.warning("You have refused every song, so the cut keeps this one. Add another, or compose a score.")
        return work


class Forget(Change):
    """Takes back a pick or a refusal."""

    do: Literal["forget"]
    verdict: Id

    def applied(self, work: Work, cutter: Cutter) -> Work:
        with changed_verdicts() as verdicts:
            verdicts[:] = without(verdicts, [each for each in verdicts if verdict_id(each) == self.verdict])
        return work
