"""Scoring a finished video."""

from fractions import Fraction
from functools import partial
from pathlib import Path

from cutscore.analysis.cache.analysers import CLIP_ANALYSER, DYNAMICS_ANALYSER
from cutscore.analysis.cache.analysing import analyse_one
from cutscore.analysis.cache.speech import sentences_of
from cutscore.analysis.footage.story import Story
from cutscore.composer.composing import check_duration
from cutscore.composer.dialogue import fitted_to
from cutscore.composer.reading import cues_of_video
from cutscore.composer.scoring import best_score, with_mood
from cutscore.composer.synthesis import read_bank
from cutscore.core import CutscoreError, Progress, quiet
from cutscore.core.outputs import Writer, check_suffix, check_targets, deliver
from cutscore.core.paths import as_file
from cutscore.edit.shots import picture_of
from cutscore.jobs.calls import public_call
from cutscore.media.photos import is_photo
from cutscore.media.untouched import check_holds, holds
from cutscore.media.video import opened_video
from cutscore.media.writer import AUDIO_FORMATS, VIDEO_FORMATS
from cutscore.plan import Plan, Shot
from cutscore.plan.storage import plan_path_for, plan_writer
from cutscore.rendering.formats import write_png, write_rendering, write_stem
from cutscore.rendering.plots.piano_roll import draw_piano_roll
from cutscore.request.jobs import ComposeRequest
from cutscore.songs.matching.matcher import load_matcher
from cutscore.songs.matching.ranking import Ranker


@public_call
def compose(request: ComposeRequest, *, progress: Progress = quiet) -> Plan:
    """Compose a score that follows `video`, and write it with its plan beside it. Only the sound changes.

    The video's own sound stays, with the music lowered under it, unless `mute` is set. So do its chapters, subtitles
    and further tracks. A warning names each that may hold the place of shooting, or that the output cannot hold.
    """
    if request.soundfont:
        read_bank(request.soundfont)
    if request.output:
        check_suffix(request.output, [*VIDEO_FORMATS, *AUDIO_FORMATS, ".mid"])
    source = _checked_video(request.video)
    target = request.output or scored_name(source)
    check_targets([target], inputs=[source], overwrite=request.overwrite)
    check_targets([plan_path_for(target)], inputs=[plan_path_for(source)], overwrite=True)
    if container_format := VIDEO_FORMATS.get(target.suffix.lower()):
        check_holds(source, container_format)

    clip = analyse_one(source, CLIP_ANALYSER, progress)
    ranker = Ranker(load_matcher(), Story([source], [clip]))
    options = with_mood(request, ranker, progress)
    cues = cues_of_video(analyse_one(source, DYNAMICS_ANALYSER, progress), ranker.arousal)
    score = best_score(
        cues, ranker.pseudo, ranker.matcher, options, progress, count=request.takes, weights=request.composer
    )
    sentences = [] if request.mute else sentences_of([source], progress)[source]
    score = fitted_to(score, cues.cuts, [(float(each.start), float(each.end)) for each in sentences])
    shot = Shot(
        source=source, source_start=Fraction(0), start=Fraction(0), duration=cues.duration, sound=not request.mute
    )
    picture = picture_of(clip.facts.size, clip.facts.rate).but(untouched=True)
    plan = Plan(picture=picture, music=score, shots=(shot,))

    writers: dict[Path, Writer] = {target: partial(write_rendering, plan, suffix=target.suffix, progress=progress)}
    for part in score.parts if request.stems else ():
        writers[target.with_suffix(f".{part.role}.wav")] = partial(write_stem, score, part.role)
    if request.plot:
        writers[target.with_suffix(".roll.png")] = partial(write_png, draw_piano_roll(score, cues.cuts, cues.motion))
    writers |= plan_writer(plan, plan_path_for(target))
    check_targets(writers, inputs=plan.sources, overwrite=request.overwrite)
    deliver(writers, overwrite=request.overwrite)
    return plan


def scored_name(video: Path) -> Path:
    """NAME-scored in the working folder, in the video's own format or else the commonest that holds its picture."""
    suffixes = [suffix for suffix in (video.suffix.lower(), ".mp4", ".mkv") if suffix in VIDEO_FORMATS]
    suffix = next((suffix for suffix in suffixes if holds(video, VIDEO_FORMATS[suffix])), ".mp4")
    return Path(f"{video.stem}-scored{suffix}")


def _checked_video(video: Path) -> Path:
    source = as_file(video, "video")
    if is_photo(source):
        raise CutscoreError(f"{source}: is a photo; `cutscore make` turns photos into a video with a score")
    with opened_video(source) as opened:
        check_duration(opened.duration(), str(source))
    return source
