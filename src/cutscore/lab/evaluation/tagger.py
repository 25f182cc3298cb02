"""How well the music tagger finds genres in songs that it never heard, beside its teachers."""

import numpy as np
from sklearn.metrics import roc_auc_score

from cutscore.analysis.cache.analysers import SONG_ANALYSER
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.sound.tags import load_tags
from cutscore.core import Progress
from cutscore.lab.evaluation.figures import Figure, plain, with_interval
from cutscore.lab.training.index_files import read_index
from cutscore.lab.training.tagger.examples import RATED, passages_of
from cutscore.lab.training.tagger.teacher import load_teachers, teachers_bands
from cutscore.media.discovery import Found
from cutscore.request.jobs import EvaluateRequest
from cutscore.songs.matching.profile import KIND, profile_of
from cutscore.songs.matching.reasons import GENRES, surest_tag

# The genre that the data's listing gives for each tag.
_LISTED = {"hip-hop": "Rap", "jazz": "Jazz", "country": "Country", "blues": "Blues", "soul": "R&B", "folk": "Folk"}
_LISTED |= {"electronic": "Electronic", "rock": "Pop/Rock", "metal": "Pop/Rock", "classical": "Classical"}
_FEWEST_SONGS = 4


def evaluate_tagger(request: EvaluateRequest, progress: Progress) -> list[Figure]:
    folder, teacher = request.data / RATED, load_teachers(request.data)[0]
    rows = [row for row in read_index(folder, "file", "split") if row["split"] == request.split and row.get("genres")]
    paths, genres = [folder / row["file"] for row in rows], [row["genres"].split("; ") for row in rows]
    songs = analyse_all([Found(path, named=True) for path in paths], SONG_ANALYSER, progress)
    traits = np.array([profile_of(songs[path].features)[KIND] for path in paths])
    taught = np.array(
        [teacher.tag_odds(teacher(teachers_bands(next(passages_of(p)))).gist.mean(axis=0)) for p in paths]
    )
    areas = []
    for tag in sorted((_LISTED.keys() & teacher.tags) - {"metal"}):  # The listing counts metal as rock.
        if sum(is_listed := [_LISTED[tag] in own for own in genres]) >= _FEWEST_SONGS:
            guesses = load_tags().odds(traits, tag), taught[:, teacher.tags.index(tag)]
            areas.append([roc_auc_score(is_listed, odds) for odds in guesses])
    ours, theirs = np.mean(areas, axis=0)
    named = [(sure, own) for row, own in zip(traits, genres, strict=True) if (sure := surest_tag(row, GENRES))]
    return [
        plain("genres: area under the ROC curve", ours, len(areas)),
        plain("genres: the teacher's", theirs, len(areas)),
        plain("songs whose reason names a genre", len(named) / len(rows), len(rows)),
        with_interval("named genres that are listed", np.array([_LISTED[tag] in own for tag, own in named], float)),
    ]
