"""What makes one edit better than another. Costs are in units of about one second of a poor shot."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    pace: float = 0.9
    """Per second, for each squared doubling by which a shot is longer or shorter than the music asks."""
    liveliness: float = 0.6
    """Per second, for the squared gap between the picture's liveliness and the music's energy, both from 0 to 1."""
    place_in_story: float = 2.5
    """Per second, for the squared gap between a shot's share of the way through the story and through the result."""
    highlight: float = 2.5
    """Gained once by a shot that stands out, so that a highlight is worth a cut however short it is."""
    event: float = 5.0
    """Gained once by a shot that holds an event of full strength."""
    impact: float = 5.0
    """More, if its peak is an impact: such an event is brief, so it gains little by the second."""
    sentence: float = 16.0
    """Gained for each sentence that is kept, if the result has room for all that is said."""
    passed_over: float = 12.0
    """For showing what comes just before or after an event in a shot that does not hold it."""
    held_pace: float = 0.15
    """The share of `pace` that counts for the time that a hold needs."""
    odd_length: float = 1.5
    """For a number of beats that musicians would not count in, unless a hold needs it."""
    off_keyframe: float = 0.5
    """For a plain shot that must open before its keyframe, and so be encoded in part."""
    close_opening: float = 8.0
    """For a first shot that is no wide view."""
    under_title: float = 6.0
    """For a first shot whose event, of full strength, the title would cover."""
    restless_end: float = 7.0
    """For a last shot that is lively, and shows neither a wide view, a face nor a subject that leaves."""
    same_size: float = 0.8
    """For a cut from wide to wide, or from close to close."""
    missed_outing: float = 12.0
    """For each outing that no shot shows."""
    missed_clip: float = 5.0
    """For each good clip that no shot shows, if there are more shots than those."""
    missed_section: float = 3.0
    """For each section of the song that opens without a cut."""
    abrupt_end: float = 5.0
    """For each second by which the last shot is too short to feel like an end."""
    same_take: float = 1.3
    """For a cut within one take, which shows less that is new."""
    same_view: float = 2.0
    """For a cut between two shots of one view, times their sameness."""
    jump_cut: float = 5.0
    """More, if they are alike at all. It is not forbidden, as some footage has no other view."""
    like_views: float = 20.0
    """More again, if they look like a repeat: so much that nearly any other choice is better."""
    old_scene_in_new_section: float = 2.0
    """For keeping the take or the view where the music changes."""
    repeat: float = 2.5
    """For showing again a view that a better shot has, however far away."""
    seen: float = 0.8
    """Taken from the worth of what an earlier variant shows: enough to change all but the highlights."""
    seed_spread: float = 0.18
    """The standard deviation of the noise that a seed adds to worth: enough to swap near-equal moments."""
