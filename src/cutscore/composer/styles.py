"""The eight styles. Each gives, for a mood, who plays, how fast, in what manner and in what room."""

from collections.abc import Callable

from cutscore.composer import instruments as gm, parts as drum
from cutscore.composer.ensemble import Ensemble, Feel, Figure, Kit, Player, Setting
from cutscore.composer.moods import CHARACTERS
from cutscore.composer.parts import BASS, DRUMS, HARMONY, MELODY, PAD
from cutscore.composer.sheet import TWO_HANDED_PIANO
from cutscore.plan import Mood
from cutscore.plan.score import Mix
from cutscore.request import Style

_LIVELY = ("happy", "tense")
_AS_PIANO, _AS_BASS, _AS_STRINGS = gm.PIANO // 8, gm.ACOUSTIC_BASS // 8, gm.STRINGS // 8
_BEATS, _BACKBEATS, _EIGHTHS = (0, 4, 8, 12), (4, 12), tuple(range(0, 16, 2))


def _piano(mood: Mood) -> Setting:
    players = {
        MELODY: Player(gm.PIANO, 0, reverb=0.4),
        HARMONY: Player(gm.PIANO, -0.5, reverb=0.36, family=TWO_HANDED_PIANO),
    }
    mix = Mix(room=1.7 if mood in _LIVELY else 2.3, bass=6, treble=7)
    return Setting(CHARACTERS[mood], Ensemble(players), Feel(0.014, roll=0.004), mix)


def _band(mood: Mood) -> Setting:
    lead, second_lead, harmony, bass = {
        "happy": (gm.PIANO, gm.VIBRAPHONE, gm.STEEL_GUITAR, gm.FINGER_BASS),
        "tense": (gm.OVERDRIVEN_GUITAR, gm.CLEAN_GUITAR, gm.PIANO, gm.PICK_BASS),
        "sad": (gm.PIANO, gm.CLEAN_GUITAR, gm.CLEAN_GUITAR, gm.FINGER_BASS),
        "calm": (gm.CLEAN_GUITAR, gm.VIBRAPHONE, gm.PIANO, gm.FINGER_BASS),
    }[mood]
    players = {
        MELODY: Player(lead, -1, 0.1, reverb=0.3, echo=0.15),
        BASS: Player(bass, 0),
        HARMONY: Player(harmony, -4, -0.25, reverb=0.22, width=0.45),
        PAD: Player(gm.STRINGS, -10, 0.25, reverb=0.45),
        DRUMS: Player(gm.STANDARD_KIT, 0 if mood in _LIVELY else -5, reverb=0.12),
    }
    ensemble = Ensemble(players, Player(second_lead, -1.5, 0.15, reverb=0.3, echo=0.2))
    return Setting(CHARACTERS[mood], ensemble, Feel(0.009), Mix(room=1.3, bass=1, treble=-2))


def _orchestra(mood: Mood) -> Setting:
    lead, second_lead, harmony = {
        "happy": (gm.FLUTE, gm.STRINGS, gm.PIZZICATO),
        "tense": (gm.STRINGS, gm.OBOE, gm.STRINGS),
        "sad": (gm.OBOE, gm.STRINGS, gm.HARP),
        "calm": (gm.FLUTE, gm.CLARINET, gm.HARP),
    }[mood]
    players = {
        MELODY: Player(lead, -1, 0.1, reverb=0.65),
        BASS: Player(gm.CONTRABASS, -2, 0.2, reverb=0.3, family=_AS_BASS),
        HARMONY: Player(harmony, -2, -0.25, reverb=0.55, family=_AS_PIANO),
        PAD: Player(gm.SLOW_STRINGS, -5, 0.15, reverb=0.65),
    }
    ensemble = Ensemble(
        players,
        Player(second_lead, -1, -0.15, reverb=0.65),
        doubles={MELODY: Player(gm.HORNS, -3, -0.1, reverb=0.65, octave=-1)} if mood == "tense" else {},
        percussion=Player(gm.ORCHESTRA_KIT, -7, reverb=0.6),
        kit=Kit(fill=(drum.SNARE,), cymbal=57),  # In this kit, the usual crash's key is a timpano.
    )
    return Setting(CHARACTERS[mood], ensemble, Feel(0.012, roll=0.012), Mix(room=2.3, bass=1, treble=4))


def _electronic(mood: Mood) -> Setting:
    is_lively = mood in _LIVELY
    lead, harmony, pad = (
        (gm.SAW_LEAD, gm.POLYSYNTH, gm.SYNTH_STRINGS) if is_lively else (gm.MARIMBA, gm.ELECTRIC_PIANO, gm.WARM_PAD)
    )
    players = {
        MELODY: Player(lead, -3, reverb=0.3, width=0.3, echo=0.4, pump=2),
        BASS: Player(gm.SYNTH_BASS, 0, pump=7),
        HARMONY: Player(harmony, -6, -0.15, reverb=0.25, width=0.6, pump=7, family=_AS_PIANO),
        PAD: Player(pad, -8, 0.15, reverb=0.45, width=0.6, pump=10),
        # Dance music is led by its drums. Under the held synthesisers, it sounds nearly as calm as a slow piano.
        DRUMS: Player(gm.TR_808_KIT, 2 if is_lively else -4, reverb=0.06),
    }
    steady = {drum.KICK: _BEATS, drum.CLAP: _BACKBEATS} if is_lively else {drum.KICK: (0, 8)}
    kit = Kit({drum.SNARE: drum.CLAP}, steady, fill=(drum.SNARE,))
    ensemble = Ensemble(players, Player(gm.SQUARE_LEAD, -4, reverb=0.3, width=0.3, echo=0.4, pump=2), kit=kit)
    character = CHARACTERS[mood]._replace(tempo=(118, 146) if is_lively else (84, 112), drums_from=0.1)
    return Setting(character, ensemble, Feel(0), Mix(room=1.9, treble=-4))


def _acoustic(mood: Mood) -> Setting:
    """A guitar is strummed in the lively moods, and picked in the others."""
    is_lively = mood in _LIVELY
    lead, second_lead = (gm.GLOCKENSPIEL, gm.PIANO) if mood == "happy" else (gm.NYLON_GUITAR, gm.PIANO)
    players = {
        MELODY: Player(lead, -6 if mood == "happy" else -1, 0.15, reverb=0.25, family=_AS_PIANO),
        BASS: Player(gm.ACOUSTIC_BASS, -1.5),
        HARMONY: Player(gm.STEEL_GUITAR, -0.5 if is_lively else -2.5, -0.15, reverb=0.18, width=0.5),
        DRUMS: Player(gm.BRUSH_KIT, -4 if is_lively else -9, reverb=0.15),
    }
    swaps = dict.fromkeys((drum.CLOSED_HAT, drum.RIDE), drum.SHAKER) | {drum.OPEN_HAT: drum.TAMBOURINE}
    strums = (
        (0, 8),
        (0, 4, 6, 12),
        (0, 4, 6, 10, 12),
        (0, 4, 6, 10, 12, 14),
        _EIGHTHS,
        (0, 2, 4, 6, 7, 8, 10, 12, 14, 15),
    )
    picks = _BEATS, (0, 4, 6, 8, 12), (0, 4, 6, 8, 10, 12), _EIGHTHS, (*_EIGHTHS, 3, 11)
    figure = Figure(strums, 41, (0, 4, 7, 9, 11)) if is_lively else Figure(picks, 41, (0, 4, 7, 9), (0, 2, 1, 3))
    ensemble = Ensemble(players, Player(second_lead, -2, 0.15, reverb=0.25), kit=Kit(swaps), figure=figure)
    character = CHARACTERS[mood]._replace(tempo=(98, 128) if is_lively else (70, 100))
    return Setting(character, ensemble, Feel(0.011, swing=0.1), Mix(room=0.9, treble=-2))


def _lo_fi(mood: Mood) -> Setting:
    """Seventh chords over a slow, swung beat, on worn tape."""
    is_lively = mood in _LIVELY
    lead, second_lead = (gm.JAZZ_GUITAR, gm.VIBRAPHONE) if is_lively else (gm.PIANO, gm.JAZZ_GUITAR)
    players = {
        MELODY: Player(lead, -3, 0.15, reverb=0.3, echo=0.3),
        BASS: Player(gm.FINGER_BASS, 0, pump=3),
        HARMONY: Player(gm.ELECTRIC_PIANO, -2.5, -0.1, reverb=0.22, width=0.45, pump=4),
        DRUMS: Player(gm.JAZZ_KIT, 0 if is_lively else -3, reverb=0.08),
    }
    backbeat = drum.SNARE if is_lively else drum.SIDE_STICK
    swaps = dict.fromkeys((drum.SNARE, drum.CLAP, drum.SIDE_STICK), backbeat) | {drum.RIDE: drum.CLOSED_HAT}
    kit = Kit(swaps, {drum.KICK: (0, 7, 10), backbeat: _BACKBEATS}, (3, 11, 15), (backbeat,), drum.OPEN_HAT)
    figure = Figure(((0,), (0, 10), (0, 7, 10), (0, 3, 10, 14)), 46, (0, 4, 6, 9))
    ensemble = Ensemble(players, Player(second_lead, -3, 0.15, reverb=0.3, echo=0.3), kit=kit, figure=figure)
    character = CHARACTERS[mood]._replace(tempo=(80, 104) if is_lively else (64, 88), busyness=(0, 0.6), drums_from=0)
    return Setting(character, ensemble, Feel(0.011, swing=0.24, roll=0.014), Mix(room=1.1, bass=1, tape=1))


def _cinematic(mood: Mood) -> Setting:
    """An ostinato of strings over deep drums, with more players for the livelier passages."""
    is_lively = mood in _LIVELY
    lead = Player(gm.HORNS, -1, reverb=0.7, octave=-1) if mood == "tense" else Player(gm.PIANO, -1, reverb=0.6)
    players = {
        MELODY: lead,
        BASS: Player(gm.STRINGS, -1, reverb=0.25, family=_AS_BASS),
        HARMONY: Player(gm.STRINGS, -3 if is_lively else -6, -0.2, reverb=0.45, family=_AS_PIANO),
        PAD: Player(gm.TREMOLO_STRINGS if mood == "tense" else gm.SLOW_STRINGS, -6, 0.2, 0.7, family=_AS_STRINGS),
        DRUMS: Player(gm.POWER_KIT, 0 if is_lively else -6, reverb=0.45),
    }
    doubles = {MELODY: Player(gm.STRINGS, -4, -0.1, reverb=0.7), PAD: Player(gm.CHOIR, -8, reverb=0.8, width=0.5)}
    swaps = dict.fromkeys((drum.SNARE, drum.CLAP, drum.SIDE_STICK, drum.OPEN_HAT), drum.FLOOR_TOM)
    swaps |= dict.fromkeys((drum.CLOSED_HAT, drum.RIDE, drum.TAMBOURINE, drum.SHAKER), drum.MIDDLE_TOM)
    rhythms = (
        (0, 8),
        _BEATS,
        (0, 3, 6, 8, 11, 14),
        _EIGHTHS,
        (*_EIGHTHS, 3, 7, 11, 15),
        tuple(range(16)),
    )
    figure = Figure(rhythms[1:] if is_lively else rhythms[:4], 50, (0, 2, 4, 7), (0, 0, 2, 0, 3, 0, 2, 1))
    kit = Kit(swaps, fill=(drum.HIGH_TOM, drum.MIDDLE_TOM, drum.FLOOR_TOM))
    character = CHARACTERS[mood]._replace(tempo=(96, 128) if is_lively else (62, 90))
    ensemble = Ensemble(players, doubles=doubles, kit=kit, figure=figure)
    return Setting(character, ensemble, Feel(0.008), Mix(room=3.2, bass=3, treble=2))


def _ambient(mood: Mood) -> Setting:
    """Pads in a vast room, with a few notes that echo, and no drums."""
    is_lively = mood in _LIVELY
    players = {
        MELODY: Player(gm.ELECTRIC_PIANO, -3, 0.1, reverb=1, echo=0.55),
        BASS: Player(gm.FRETLESS_BASS, -3, reverb=0.3),
        HARMONY: Player(gm.HARP, -6, -0.2, reverb=0.9, width=0.4, echo=0.45, family=_AS_PIANO),
        PAD: Player(gm.HALO_PAD if mood in ("happy", "calm") else gm.WARM_PAD, -1, 0, 0.9, 0.6, family=_AS_STRINGS),
    }
    tempo, busyness = ((76, 104), (0.1, 0.5)) if is_lively else ((56, 82), (0, 0.25))
    character = CHARACTERS[mood]._replace(tempo=tempo, busyness=busyness, is_legato=True)
    ensemble = Ensemble(players, Player(gm.CELESTA, -4, -0.1, reverb=1, echo=0.55))
    return Setting(character, ensemble, Feel(0.016, roll=0.025), Mix(room=5.5, treble=7))


SETTINGS: dict[Style, Callable[[Mood], Setting]] = {
    "piano": _piano,
    "band": _band,
    "orchestra": _orchestra,
    "electronic": _electronic,
    "acoustic": _acoustic,
    "lo-fi": _lo_fi,
    "cinematic": _cinematic,
    "ambient": _ambient,
}
# The styles that can carry each mood. The first is its default.
_SUITED: dict[Mood, tuple[Style, ...]] = {
    "happy": ("band", "acoustic", "electronic", "orchestra", "cinematic", "piano", "lo-fi"),
    "tense": ("orchestra", "cinematic", "electronic", "band", "piano"),
    "sad": ("piano", "orchestra", "cinematic", "acoustic", "ambient", "lo-fi", "band"),
    "calm": ("piano", "acoustic", "ambient", "lo-fi", "orchestra", "cinematic", "band", "electronic"),
}


def default_style(mood: Mood, preferred: Style | None = None) -> Style:
    """The style that the occasion prefers, if it can carry the mood, or else the mood's own."""
    return preferred if preferred in _SUITED[mood] else _SUITED[mood][0]
