"""All that is asked of a song: by what the footage shows, by what the user says of it, and by their taste."""

from dataclasses import dataclass, replace

from cutscore.analysis.footage.embeddings import Views
from cutscore.analysis.models.fetching import FetchError
from cutscore.analysis.models.text import fetch_text_model
from cutscore.core import Floats, Progress, log
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool
from cutscore.request import SongOptions
from cutscore.songs.matching.ranking import Ranked, Ranker
from cutscore.songs.matching.wish import Wish
from cutscore.songs.occasions.seeing import occasions_shown
from cutscore.songs.occasions.telling import rows_named
from cutscore.songs.occasions.wishing import wish_for
from cutscore.songs.taste.liking import Liking, liking_for


@dataclass(frozen=True)
class Brief:
    ranker: Ranker
    wish: Wish
    liking: Liking | None

    def lifts(self, profiles: Floats) -> Floats:
        """What each row of profiles adds to its song's rating."""
        return self.wish.lifts(profiles) + (self.liking.lifts(profiles) if self.liking else 0)

    def explained(self, entry: Ranked) -> Ranked:
        """The entry, with what its reason needs."""
        liked = self.liking.reason(entry.pairing.profile) if self.liking else None
        return entry._replace(pairing=replace(entry.pairing, wish=self.wish, liked=liked))


def brief_for(ranker: Ranker, options: SongOptions, progress: Progress, pool: Pool = LOCAL) -> Brief:
    """Unless the options rule out the occasion, this looks at the footage. Being offline does not stop it."""
    if options.about:
        fetch_text_model(progress)
    told, liking = rows_named(options.about) if options.about else {}, liking_for(options, progress)
    if not (views := _views(ranker, progress, pool) if options.occasion else None):
        return Brief(ranker, wish_for(ranker.arousal, {}, told, options.about, ranker.rawness), liking)
    ranker = ranker.seeing(views)
    wish = wish_for(ranker.arousal, occasions_shown(views.embeddings), told, options.about, ranker.rawness)
    return Brief(ranker, wish, liking)


def _views(ranker: Ranker, progress: Progress, pool: Pool) -> Views | None:
    try:
        return ranker.views(progress, pool)
    except FetchError as error:
        log.warning("The song is chosen without knowing the occasion: %s", error)
        return None
