"""Ranks the songs that were named, or a shortlist of the library."""

from collections.abc import Mapping, Sequence

from cutscore.analysis.cache.store import opened_store
from cutscore.analysis.footage.story import Story
from cutscore.analysis.models.fetching import FetchError
from cutscore.analysis.models.text import fetch_text_model
from cutscore.analysis.sound.song import SongAnalysis
from cutscore.core import CutscoreError, Floats, Progress, log
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool
from cutscore.media.audio import SongSource, file_of
from cutscore.media.discovery import Found
from cutscore.request import SongOptions
from cutscore.songs.albums import analyse_songs
from cutscore.songs.brief import Brief, brief_for
from cutscore.songs.filters import NONE_PASSES, card_of, song_filter
from cutscore.songs.library.anchors import load_anchors
from cutscore.songs.library.catalogue import Catalogue
from cutscore.songs.library.estimator import Estimator
from cutscore.songs.library.searching import (
    SHORTEST_FULL_SONG,
    likeliest_first,
    shortlist,
    shortlist_size,
)
from cutscore.songs.library.updating import renew_outdated
from cutscore.songs.lyrics.embeddings import embed_catalogue, embeddings_of
from cutscore.songs.lyrics.reading import LyricsFiles
from cutscore.songs.lyrics.theme import Theme, theme_of
from cutscore.songs.matching.ranking import Ranked, Ranker, WordMatch
from cutscore.songs.occasions.telling import without_refusals
from cutscore.songs.order import in_order


def ranked_songs(
    ranker: Ranker,
    files: Sequence[Found],
    options: SongOptions,
    usable: float,
    progress: Progress,
    top: int | None = None,
    pool: Pool = LOCAL,
    *,
    with_short: bool = False,
) -> list[Ranked]:
    """Best first: all of `files` that qualify or, with none, a shortlist of the library that is well over `top` long.

    `usable` is the most seconds that the footage can fill. With `with_short`, the songs that cannot fill the length
    come after the others, and it is no error if none can.
    """
    usual = usual_join = theme = None
    if is_search := not files:
        with opened_store() as store:
            catalogue = Catalogue(store)
            renew_outdated(catalogue, progress)
            brief, usual = brief_for(ranker, options, progress, pool), load_anchors().usual_songs(ranker.matcher)
            estimator = Estimator(brief.ranker, usual)
            if theme := _theme(ranker, options, progress, has_lyrics=catalogue.has_lyrics()):
                embed_catalogue(store, LOCAL, progress)
            size = max(shortlist_size(catalogue.count(), len(ranker.pseudo)), 4 * (top or 0))
            likeliest = likeliest_first(catalogue, estimator, options, theme, usable, brief.lifts)
            listed = shortlist(catalogue, likeliest, size, options)
        files, usual_join = [Found(each.path, named=False, track=each.track) for each in listed], estimator.usual_join
        options = options.but(mood=None)  # The library's mood stands, so that a search finds what `library list` shows.
    songs, is_allowed = analyse_songs(files, progress), song_filter(options)
    if options.is_filtering:
        songs = {source: song for source, song in songs.items() if is_allowed(card_of(song))}
        if not songs:
            raise CutscoreError(NONE_PASSES)
    qualified, least = songs, _least_seconds(options.length or 0, ranker.story)
    length = None if with_short and all(song.facts.seconds < least for song in songs.values()) else options.length
    songs = _long_enough(qualified, ranker.story, length, usable)
    if not is_search:  # One song needs no choosing, and so no look at the footage.
        brief = brief_for(ranker, options.but(occasion=options.occasion and len(songs) > 1), progress, pool)
    words = {} if is_search and not theme else _word_matches(brief, songs, options, theme, progress)
    best = ranking(brief, songs, length, usable, words, usual, usual_join)
    short = {source: song for source, song in qualified.items() if with_short and source not in songs}
    return best + ranking(brief, short, None, usable) if short else best


def ranking[Source: SongSource](
    brief: Brief,
    songs: Mapping[Source, SongAnalysis],
    length: float | None,
    usable: float,
    words: Mapping[Source, WordMatch] | None = None,
    usual: Floats | None = None,
    usual_join: float | None = None,
) -> list[Ranked]:
    """Analysed songs in the order in which to offer them. `Ranker.rank` explains the arguments."""
    ranked = brief.ranker.rank(songs, length, usable, words, usual, usual_join, brief.lifts)
    return in_order(list(map(brief.explained, ranked)), brief.liking)


def _long_enough[Source](
    songs: Mapping[Source, SongAnalysis], story: Story, length: float | None, usable: float
) -> dict[Source, SongAnalysis]:
    """The songs that can fill `length`. With no length, jingles and ringtones count only if there is nothing else."""
    longest = max(songs, key=lambda source: songs[source].facts.seconds)
    most = songs[longest].facts.seconds
    if length is None:
        needed = min(SHORTEST_FULL_SONG, usable, most)
    elif (needed := _least_seconds(length, story)) > most:
        raise CutscoreError(f"--length {length:g} needs a song that long; the longest, {longest}, lasts {most:.2f} s")
    return {source: song for source, song in songs.items() if song.facts.seconds >= needed}


def _least_seconds(length: float, story: Story) -> float:
    """How long a song must be for a video of that `length`: it may lack one frame."""
    return length - float(1 / story.rate)


def _word_matches(
    brief: Brief,
    songs: Mapping[SongSource, SongAnalysis],
    options: SongOptions,
    theme: Theme | None,
    progress: Progress,
) -> dict[SongSource, WordMatch]:
    if options.words is False:
        return {}
    files = LyricsFiles()
    words = [files.words_of(file_of(source), song.facts) for source, song in songs.items()]
    if not any(each.text for each in words):
        if options.about and not brief.wish.about:
            log.warning("--about changes nothing: it names no occasion or kind of music, and no song has words.")
        return {}
    if not (
        theme := theme or _theme(brief.ranker, options, progress, has_lyrics=any(each.has_lyrics for each in words))
    ):
        return {}
    with opened_store() as store:
        matches = theme.matches(embeddings_of(store, [each.text for each in words], progress))
    return {source: match for source, match in zip(songs, matches, strict=True) if match}


def _theme(ranker: Ranker, options: SongOptions, progress: Progress, *, has_lyrics: bool) -> Theme | None:
    """The theme, or None if words are not to count. Unless they were asked for, being offline does not stop the job."""
    is_asked = bool(options.words or options.about)
    if not (is_asked or (has_lyrics and options.words is None)):
        return None
    try:
        fetch_text_model(progress)
        return theme_of(ranker.views(progress).embeddings, options.about and without_refusals(options.about))
    except FetchError as error:
        if is_asked:
            raise
        log.warning("Lyrics are left out of the ranking: %s", error)
        return None
