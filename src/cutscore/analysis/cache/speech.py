"""The sentences of clips and the words of sentences, from the store where it has them."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

from cutscore.analysis.cache.analyser import Analyser, as_one_task
from cutscore.analysis.cache.analysing import analyse_all
from cutscore.analysis.cache.ranges import analyse_ranges
from cutscore.analysis.models.whisper import prepare_whisper
from cutscore.analysis.sound.spectrum import FRAME_RATE
from cutscore.analysis.speech.sentences import SpeechAnalysis, analyse_speech
from cutscore.analysis.speech.transcript import Transcript, Word, transcribe
from cutscore.core import Progress, TimeRange
from cutscore.core.workers.local import LOCAL
from cutscore.core.workers.pool import Pool
from cutscore.media.discovery import Found

SPEECH_ANALYSER = Analyser("speech", 1, "Listening for speech", SpeechAnalysis, as_one_task(analyse_speech))
WORDS_ANALYSER = Analyser("words", 1, "Transcribing", Transcript, as_one_task(transcribe), prepare_whisper)


def sentences_of(paths: Iterable[Path], progress: Progress, pool: Pool = LOCAL) -> dict[Path, list[TimeRange[Path]]]:
    """The sentences of each clip, in order. A photo, or a video without sound, has none."""
    files = [Found(path, named=True) for path in dict.fromkeys(paths)]
    return {
        path: [TimeRange(_exact(start), _exact(end), path) for start, end in analysis.sentences]
        for path, analysis in analyse_all(files, SPEECH_ANALYSER, progress, pool).items()
    }


def words_of(
    sentences: Iterable[TimeRange[Path]], progress: Progress, pool: Pool = LOCAL
) -> dict[TimeRange[Path], list[Word]]:
    """The words of each sentence, timed on its clip's clock. A sentence that cannot be made out has none."""
    transcripts = analyse_ranges(wanted := list(sentences), WORDS_ANALYSER, progress, pool)
    return {sentence: transcripts[sentence].facts.words for sentence in wanted}


def _exact(seconds: float) -> Fraction:
    return Fraction(round(seconds * FRAME_RATE), FRAME_RATE)
