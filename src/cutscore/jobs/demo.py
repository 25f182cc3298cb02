"""The main job on generated material."""

from cutscore.composer.bank.fetching import file_at_hand
from cutscore.composer.synthesis import default_soundfont
from cutscore.core import Progress, quiet
from cutscore.jobs.calls import public_call
from cutscore.jobs.make import make
from cutscore.jobs.samples.files import CUT_SECONDS, sample_clips, sample_songs
from cutscore.plan import Plan
from cutscore.request.jobs import DemoRequest


@public_call
def demo(request: DemoRequest, *, progress: Progress = quiet) -> Plan:
    """Cut generated clips to a score composed for them or, with `songs`, to the best of three generated songs.

    The material stays in the cache folder, so the plan renders again.
    """
    clips, music = sample_clips(progress), sample_songs() if request.songs else None
    options = {name: value for name, value in request if name != "songs"}
    mood = None if music else "happy"  # Reading it or the occasion from the clips would download the image-text model.
    soundfont = None if music or file_at_hand() else default_soundfont()  # Nor are the sampled instruments fetched.
    options |= {"mood": mood, "soundfont": soundfont, "occasion": False, "taste": False}
    return make(clips, music=music, length=CUT_SECONDS, progress=progress, **options)
