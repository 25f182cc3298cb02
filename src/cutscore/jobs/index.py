"""Adding songs to the library ahead of time."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from cutscore.analysis.song import SongAnalysis
from cutscore.arguments import Paths, as_paths
from cutscore.choosing.filters import card_of
from cutscore.choosing.summaries import recipe
from cutscore.library.catalogue import Catalogue, Contents
from cutscore.library.pools import opened_pool
from cutscore.library.store import opened_store
from cutscore.library.updating import Change, Update
from cutscore.library.whereabouts import has_left
from cutscore.match.shortlist import summary_of
from cutscore.media.discovery import SONGS, Found, find
from cutscore.progress import Progress, quiet
from cutscore.words.lyrics import LyricsFiles
from cutscore.words.meanings import read_catalogue


class IndexReport(BaseModel, frozen=True):
    """Each file that was found is in one of the first six lists."""

    added: list[Path]
    unchanged: list[Path]
    skipped: list[Path]
    changed: list[Path] = []
    moved: list[Path] = []
    """Where they now are."""
    duplicates: list[Path] = []
    """New files with the same bytes as one that the library holds."""
    missing: list[Path] = []
    """Songs that these folders once held. The library keeps them until it is pruned."""
    decoded: int = 0


def index(
    paths: Paths, *, scheduler: str | None = None, words: bool = False, progress: Progress = quiet
) -> IndexReport:
    """Bring the library up to date with these songs, decoding only those that it has never heard.

    `scheduler` is the address of a Dask cluster to do the work. With `words`, titles and lyrics are read by the text
    model now, and not by the first search that needs them.
    """
    given = as_paths(paths, "music")
    folders, lyrics = [path.resolve() for path in given if path.is_dir()], LyricsFiles()
    with opened_store() as store:
        catalogue = Catalogue(store)
        found = find(given, SONGS, may_be_empty=lambda folder: any(map(has_left, catalogue.under(folder.resolve()))))
        roots = _with_roots(found, folders)
        with opened_pool(scheduler) as pool:
            update = Update(catalogue, pool, recipe(), lyrics.beside, partial(contents_of, lyrics))
            update.run(roots, progress)
            unseen = (entry for each in folders for entry in catalogue.under(each) if entry.path not in update.changes)
            missing = sorted({entry.path for entry in unseen if has_left(entry)})
            update.tally.report(any_usable=bool(update.changes or missing))
            if words:
                read_catalogue(store, pool, progress)
    lists = {
        change: [file.path for file in roots if update.changes.get(file.path) == change] for change in get_args(Change)
    }
    return IndexReport(**lists, skipped=sorted(update.tally.skipped), missing=missing, decoded=len(update.tally.fresh))


def contents_of(lyrics: LyricsFiles, path: Path, song: SongAnalysis) -> Contents:
    words = lyrics.words_of(path, song.facts)
    return Contents(card_of(song), words.has_lyrics, words.text, summary_of(song))


def _with_roots(files: Sequence[Found], folders: Sequence[Path]) -> dict[Found, Path]:
    """Each file under one spelling, with the named folder that holds it, or else its own.

    A link to a file keeps its own name, since its lyrics lie beside that.
    """

    @cache
    def placed(folder: Path) -> tuple[Path, Path]:
        real = folder.resolve()
        return real, next(filter(real.is_relative_to, folders), real)

    places = ((file, *placed(file.path.parent)) for file in files)
    return {Found(folder / file.path.name, file.named): root for file, folder, root in places}
