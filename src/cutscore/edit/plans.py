"""From footage and its music, a song or a score yet to be composed, to plans."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

import numpy as np

from cutscore.analysis.sound.spectrum import SAMPLE_RATE
from cutscore.analysis.speech.sentences import sentence_bounds
from cutscore.analysis.speech.voice_activity import shipped_network, speech_odds
from cutscore.composer.composing import check_duration, usual_tempo
from cutscore.composer.dialogue import fitted_to
from cutscore.composer.metres import metre_of
from cutscore.composer.reading import cues_of_edit
from cutscore.composer.scoring import best_score
from cutscore.core import Progress, TimeRange, log
from cutscore.edit.beat_editor.editor import BeatEditor
from cutscore.edit.editor import Edit, Editor, Music
from cutscore.edit.footage.material import Material
from cutscore.edit.paper_editor import PaperEditor
from cutscore.edit.placing import on_beats
from cutscore.edit.rhythm import even_rhythm, song_rhythm
from cutscore.edit.shots import picture_of, shots_of
from cutscore.edit.speech import with_sentences
from cutscore.edit.subclip import moved_to_beats
from cutscore.media.clip_sound import clip_samples
from cutscore.media.photos import is_photo
from cutscore.plan import Plan, Score, Song, Title
from cutscore.request import EditOptions, ScoreOptions
from cutscore.songs.excerpts import excerpts_of
from cutscore.songs.matching.ranking import Pairing, Ranker
from cutscore.songs.matching.reasons import reason_for
from cutscore.songs.splicing import heard_ranges

_EDITORS: dict[str, type[BeatEditor | PaperEditor]] = {"beat": BeatEditor, "paper": PaperEditor}
_USUAL_SCORE_SECONDS = 60
_TITLE_SECONDS = Fraction(4)
_FRAMES_A_ROW = 10  # Of the pseudo song by which a composed score is judged.


def editor_for(material: Material, ranker: Ranker, options: EditOptions) -> Editor:
    return _EDITORS[options.editor](material, ranker, options)


def plans_to_song(editor: Editor, pairings: Sequence[Pairing]) -> Iterator[Plan]:
    """One plan for each variant, to the first of `pairings`. Where the footage allows no other edit, to the next."""
    best, *others = pairings
    plans: list[Plan] = []
    for plan in _plans_to_pairing(editor, best):
        if plan in plans and others:
            plan = next(_plans_to_pairing(editor, others.pop(0)))
        elif plan in plans:
            log.warning("Variant %d repeats another: a shorter --length would leave more to choose.", len(plans) + 1)
        plans.append(plan)
        yield plan


def plans_to_score(editor: Editor, options: ScoreOptions, progress: Progress) -> Iterator[Plan]:
    """For each variant: draft an edit, compose for it, and move any cut that the tempo could not reach onto a beat."""
    story, ranker = editor.material.story, editor.ranker
    length = editor.options.length or min(editor.usable_seconds, _USUAL_SCORE_SECONDS)
    check_duration(Fraction(length), "the video")
    assert options.mood, "`with_mood` chooses one"
    metre = metre_of(options)
    tempo = usual_tempo(options.mood, options.style, metre, ranker.arousal)
    rhythm = even_rhythm(tempo, metre.beats, story.rate, _frames(editor, length), editor.options.pace)
    for edit, seed in zip(editor.edits(Music(length, rhythm)), editor.seeds, strict=True):
        frames = [subclip.frames for subclip in edit.subclips]
        starts = [float(frame / story.rate) for frame in accumulate(frames[:-1], initial=0)]
        shown = [story.segments_in(subclip.source_range(story.rate)) for subclip in edit.subclips]
        speeds = np.array([story.column("speed")[segments].mean() for segments in shown])
        cues = cues_of_edit(sum(frames) / story.rate, starts, speeds, ranker.arousal)
        pseudo = ranker.pseudo[np.repeat([segments[0] for segments in shown], frames)[::_FRAMES_A_ROW]]
        score = best_score(cues, pseudo, ranker.matcher, options.but(seed=seed), progress)
        if not (edit.is_final or editor.material.pins):
            beats = score.beat_times()
            edit = Edit(on_beats(story, moved_to_beats(story, edit.subclips, beats), beats))
        plan = _plan(editor, edit, score)
        cuts = [float(shot.start) for shot in plan.shots[1:]]
        yield plan.but(music=fitted_to(score, cuts, list(_speech_in(plan))))


def _speech_in(plan: Plan) -> Iterator[tuple[float, float]]:
    """When each sentence that is heard starts and ends, in seconds of the result."""
    for sound in (sound for sound in plan.own_sounds if not is_photo(sound.source)):
        count = int(sound.duration * SAMPLE_RATE)
        samples = clip_samples(sound.source, sound.source_start, count, rate=SAMPLE_RATE, channels=1)
        yield from map(tuple, (float(sound.start) + sentence_bounds(speech_odds(samples, shipped_network()))).tolist())


def _plans_to_pairing(editor: Editor, pairing: Pairing) -> Iterator[Plan]:
    rate, song, heard = editor.material.story.rate, pairing.song, heard_ranges_of(editor, pairing)
    frames = _frames(editor, float(sum(each.duration for each in heard)))
    rhythm = song_rhythm(song, heard, rate, frames, editor.options.pace)
    facts, reason = song.facts, reason_for(editor.ranker, pairing, heard)
    for edit in editor.edits(Music(pairing.length, rhythm, pairing)):
        excerpts = excerpts_of(heard, song, sum(subclip.frames for subclip in edit.subclips) / rate)
        music = Song(source=pairing.path, title=facts.title, artist=facts.artist, reason=reason, excerpts=excerpts)
        yield _plan(editor, edit, music)


def heard_ranges_of(editor: Editor, pairing: Pairing) -> Sequence[TimeRange]:
    """The ranges of the song that play. Only a length that nobody gave, and that pins do not need, may move."""
    rate, options = editor.material.story.rate, editor.options
    is_open = editor.may_splice and options.length is None and not editor.material.pins
    longest = float(editor.most_frames / rate) if is_open else None
    fit = editor.ranker.fit_of(pairing.song) if options.splice and editor.may_splice else None
    return heard_ranges(pairing.song, pairing.start, float(_frames(editor, pairing.length) / rate), fit, longest)


def _frames(editor: Editor, length: float) -> int:
    return max(min(round(length * editor.material.story.rate), editor.most_frames), 1)


def _plan(editor: Editor, edit: Edit, music: Song | Score) -> Plan:
    story, options = editor.material.story, editor.options
    picture = picture_of(story.size, story.rate, options.aspect)
    shots = shots_of(edit, editor.material, picture, options)
    if options.keep_speech:
        shots = tuple(with_sentences(shots, range(len(shots)), editor.material, keep_sound=options.keep_sound))
    return Plan(picture=picture, title=title_of(options, shots[-1].end), music=music, shots=shots)


def title_of(options: EditOptions, duration: Fraction) -> Title | None:
    """The title that the options ask for, in a video of that `duration`."""
    seconds = min(_TITLE_SECONDS, duration)
    return Title(text=options.title, duration=seconds, font=options.font) if options.title else None
