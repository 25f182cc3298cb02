"""The eight styles. Each gives, for a mood, who plays, how fast, in what manner and in what room."""

from collections.abc import Callable
from functools import partial

from cutscore.composer import instruments as gm, parts as drum
from cutscore.composer.ensemble import Ensemble, Feel, Figure, Kit, Player, Setting
from cutscore.composer.moods import CHARACTERS
from cutscore.composer.parts import BASS, DRUMS, HARMONY, MELODY, PAD
from cutscore.composer.sheet import TWO_HANDED_PIANO
from cutscore.plan import Mood
from cutscore.plan.score import Layer, Mix, StandIn
from cutscore.request import Style

_LIVELY = ("happy", "tense")
_AS_PIANO, _AS_BASS, _AS_STRINGS = gm.PIANO // 8, gm.ACOUSTIC_BASS // 8, gm.STRINGS // 8
_BEATS, _BACKBEATS, _EIGHTHS = (0, 4, 8, 12), (4, 12), tuple(range(0, 16, 2))
_SNARES, _TIMEKEEPERS = (drum.SNARE, drum.CLAP, drum.SIDE_STICK), (drum.CLOSED_HAT, drum.RIDE, drum.SHAKER)
_TOMS = drum.FLOOR_TOM, drum.MIDDLE_TOM, drum.HIGH_TOM
_CONCERT_CYMBAL = 57  # In the orchestra's kit, the keys of the usual crash, hi-hats and toms are timpani.


def _standing_in(played: int, written: tuple[int, ...], stress: int = 0) -> tuple[StandIn, ...]:
    return tuple(StandIn(each, played, stress) for each in written)


def _backbeat(kit: int, level: float) -> Layer:
    """A second snare with claps, on the first or on a mere side stick, and a tambourine that keeps time."""
    stand_ins = (
        *_standing_in(drum.SNARE, _SNARES),
        *_standing_in(drum.CLAP, _SNARES),
        *_standing_in(drum.TAMBOURINE, _TIMEKEEPERS, -20),
    )
    return Layer(program=kit, level=level, pan=-0.1, reverb=0.3, width=0.4, drive=7, stand_ins=stand_ins)


def _concert_drums(level: float, timekeeper: int) -> Layer:
    """An orchestra's bass drum, snare drum and cymbals in place of a kit's, with taps on the `timekeeper`."""
    stand_ins = (
        *_standing_in(drum.KICK, (drum.KICK, *_TOMS)),
        *_standing_in(drum.SNARE, _SNARES),
        *_standing_in(timekeeper, _TIMEKEEPERS, -20),
        *_standing_in(_CONCERT_CYMBAL, (drum.CRASH,)),
    )
    return Layer(program=gm.ORCHESTRA_KIT, level=level, reverb=0.4, width=0.3, treble=4, drive=6, stand_ins=stand_ins)


def _strokes(program: int, level: float, pan: float, **settings: float) -> Layer:
    """An instrument that doubles the bass an octave up, in short strokes in the drummer's rhythm."""
    return Layer(program=program, level=level, pan=pan, octave=1, bite=1, with_drums=True).but(**settings)


def _piano(mood: Mood) -> Setting:
    """A sad tune is weighed down by its lower octave. A calm one floats, in a larger hall."""
    octaves = (Layer(program=gm.PIANO, level=-1.5, octave=-1, reverb=0.3, treble=5),) if mood == "sad" else ()
    reverb, treble = (0.38, 1) if mood == "calm" else (0.28, 5)
    players = {
        MELODY: Player(gm.PIANO, -2 if octaves else -0.5, reverb=reverb, treble=treble, layers=octaves),
        HARMONY: Player(gm.PIANO, 0, reverb=reverb, treble=treble, family=TWO_HANDED_PIANO),
    }
    mix = {
        "happy": Mix(room=1.4, bass=6, middle=-3, treble=3),
        "tense": Mix(room=1.6, bass=7, middle=-4, treble=3),
        "sad": Mix(room=2.0, middle=-5, treble=7),
        "calm": Mix(room=2.3, bass=6, middle=-2.5, treble=7),
    }[mood]
    character = CHARACTERS[mood]
    if mood in _LIVELY:  # Pianists strike less hard than a band does.
        character = character._replace(velocity=(character.velocity[0] - 12, character.velocity[1] - 10))
    return Setting(character, Ensemble(players), Feel(0.014, roll=0.004), mix)


def _band(mood: Mood) -> Setting:
    players, second_lead = {"happy": _pop_band, "tense": _rock_band}.get(mood, partial(_ballad_band, mood))()
    mix = Mix(room=1.0, bass=1, middle=-1, treble=-4) if mood in _LIVELY else Mix(room=1.5, middle=-2)
    return Setting(CHARACTERS[mood], Ensemble(players, second_lead), Feel(0.009), mix)


def _pop_band() -> tuple[dict[int, Player], Player]:
    rhythm_guitar = _strokes(gm.CLEAN_GUITAR, -3, 0.7, low_cut=100, drive=20, reverb=0.15)
    players = {
        MELODY: Player(gm.PIANO, -4, reverb=0.22, echo=0.12, treble=8, drive=6),
        BASS: Player(gm.PICK_BASS, 0, drive=8, with_drums=True, layers=(rhythm_guitar,)),
        HARMONY: Player(gm.STEEL_GUITAR, -4, -0.7, reverb=0.15, width=0.3, drive=5, with_drums=True),
        PAD: Player(gm.ROCK_ORGAN, -13, 0.3, reverb=0.3, family=_AS_STRINGS),
        DRUMS: Player(gm.ROOM_KIT, 3, reverb=0.22, drive=10, layers=(_backbeat(gm.POWER_KIT, -2),)),
    }
    return players, Player(gm.CLEAN_GUITAR, -4, reverb=0.22, echo=0.2, drive=18)


def _rock_band() -> tuple[dict[int, Player], Player]:
    riff = _strokes(gm.DISTORTED_GUITAR, -2, 0.8, low_cut=90, drive=24, reverb=0.1)
    players = {
        MELODY: Player(gm.OVERDRIVEN_GUITAR, -3, reverb=0.25, echo=0.2, drive=18),
        BASS: Player(gm.PICK_BASS, 0, drive=12, with_drums=True, layers=(riff,)),
        HARMONY: Player(gm.OVERDRIVEN_GUITAR, -2, -0.8, reverb=0.1, drive=20),
        PAD: Player(gm.ROCK_ORGAN, -14, 0.3, reverb=0.3, family=_AS_STRINGS),
        DRUMS: Player(gm.ROOM_KIT, 3, reverb=0.25, treble=1, drive=10),
    }
    return players, Player(gm.CLEAN_GUITAR, -3, reverb=0.25, echo=0.25, drive=20)


def _ballad_band(mood: Mood) -> tuple[dict[int, Player], Player]:
    lead, second_lead, harmony = (
        (gm.PIANO, gm.CLEAN_GUITAR, gm.CLEAN_GUITAR) if mood == "sad" else (gm.NYLON_GUITAR, gm.VIBRAPHONE, gm.PIANO)
    )
    players = {
        MELODY: Player(lead, -1, 0.1, reverb=0.28, echo=0.1, treble=5),
        BASS: Player(gm.FINGER_BASS, -1, drive=6),
        HARMONY: Player(harmony, -3.5, -0.4, reverb=0.22, width=0.45, treble=0 if mood == "sad" else 5),
        PAD: Player(gm.STRINGS, -11, 0.3, reverb=0.4),
        DRUMS: Player(gm.STANDARD_KIT, -3, reverb=0.18, treble=4, drive=6),
    }
    return players, Player(second_lead, -1.5, 0.15, reverb=0.28, echo=0.2, treble=2)


def _orchestra(mood: Mood) -> Setting:
    """The lively moods have percussion throughout, and strings that are bowed short in its rhythm."""
    lead, second_lead, harmony = {
        "happy": (gm.FLUTE, gm.STRINGS, gm.PIZZICATO),
        "tense": (gm.STRINGS, gm.OBOE, gm.STRINGS),
        "sad": (gm.OBOE, gm.STRINGS, gm.HARP),
        "calm": (gm.FLUTE, gm.CLARINET, gm.HARP),
    }[mood]
    is_lively = mood in _LIVELY
    bite = 0.8 if is_lively else 0.3
    spiccato = (_strokes(gm.STRINGS, -3, 0.5, reverb=0.3, treble=4),) if is_lively else ()
    players = {
        MELODY: Player(lead, -2, -0.1, reverb=0.45, bite=bite),
        BASS: Player(gm.CONTRABASS, -1.5, 0.25, reverb=0.2, bite=bite, layers=spiccato, family=_AS_BASS),
        HARMONY: Player(harmony, -1.5, -0.5, 0.38, 0.3, treble=4, bite=float(mood == "tense"), family=_AS_PIANO),
        PAD: Player(gm.TREMOLO_STRINGS if mood == "tense" else gm.SLOW_STRINGS, -7, 0.3, 0.45, 0.4, treble=3),
    }
    ensemble = Ensemble(players, Player(second_lead, -2, -0.2, reverb=0.45, bite=bite))
    if is_lively:  # The part keeps a faint drum kit, since in MIDI the orchestra's would play hi-hats on timpani.
        concert = _concert_drums(1, drum.SNARE) if mood == "tense" else _concert_drums(-2, drum.TAMBOURINE)
        players[DRUMS] = Player(gm.STANDARD_KIT, -8, reverb=0.4, treble=4, layers=(concert,))
    else:
        percussion, kit = Player(gm.ORCHESTRA_KIT, -9, reverb=0.5), Kit(fill=(drum.SNARE,), cymbal=_CONCERT_CYMBAL)
        ensemble = ensemble._replace(percussion=percussion, kit=kit)
    if mood == "tense":
        ensemble = ensemble._replace(doubles={MELODY: Player(gm.HORNS, -3, 0.15, reverb=0.5, treble=5, octave=-1)})
    mix = Mix(room=1.8, middle=-1.5) if is_lively else Mix(room=2.2, bass=2, middle=-1, treble=4)
    return Setting(CHARACTERS[mood], ensemble, Feel(0.012, roll=0.012), mix)


def _electronic(mood: Mood) -> Setting:
    """The bank's saw and square waves alias when they are high, so they are kept an octave down, and dulled."""
    is_lively = mood in _LIVELY
    pluck = Player(gm.MARIMBA, -2, reverb=0.22, width=0.3, echo=0.3, treble=4)
    synthesiser = pluck._replace(program=gm.SAW_LEAD, level=-4, treble=-3, octave=-1)
    chords = Player(gm.ELECTRIC_PIANO, -3, -0.3, reverb=0.2, width=0.6, pump=3, treble=5)
    stabs = chords._replace(program=gm.PIANO, treble=8, with_drums=True)
    claps = (_backbeat(gm.POWER_KIT, -4),) if is_lively else ()
    players = {
        MELODY: synthesiser if mood == "tense" else pluck,
        BASS: Player(gm.SYNTH_BASS, -1.5, pump=4, treble=4, with_drums=is_lively),
        HARMONY: stabs if is_lively else chords,
        PAD: Player(gm.SYNTH_STRINGS if is_lively else gm.WARM_PAD, -9, 0.15, 0.35, 0.6, pump=6, treble=3, bite=0.5),
        # Dance music is led by its drums. Under the held synthesisers, it sounds nearly as calm as a slow piano.
        DRUMS: Player(gm.TR_808_KIT, 2 if is_lively else -4, reverb=0.1, treble=2, drive=4, layers=claps),
    }
    steady = {drum.KICK: _BEATS, drum.CLAP: _BACKBEATS} if is_lively else {drum.KICK: (0, 8)}
    kit = Kit({drum.SNARE: drum.CLAP}, steady, fill=(drum.SNARE,))
    ensemble = Ensemble(players, synthesiser._replace(program=gm.SQUARE_LEAD), kit=kit)
    character = CHARACTERS[mood]._replace(tempo=(122, 148) if is_lively else (84, 112), drums_from=0.1)
    return Setting(character, ensemble, Feel(0), Mix(room=1.5, bass=-2, middle=-1.5, treble=-2))


def _acoustic(mood: Mood) -> Setting:
    """A guitar is strummed in the lively moods, and picked in the others."""
    is_lively = mood in _LIVELY
    lead, second_lead = (gm.GLOCKENSPIEL, gm.PIANO) if mood == "happy" else (gm.NYLON_GUITAR, gm.PIANO)
    players = {
        MELODY: Player(lead, -6 if mood == "happy" else -1, 0.15, reverb=0.25, family=_AS_PIANO),
        BASS: Player(gm.ACOUSTIC_BASS, -2, drive=6),
        HARMONY: Player(gm.STEEL_GUITAR, -1 if is_lively else -2.5, -0.2, reverb=0.18, width=0.5),
        DRUMS: Player(gm.BRUSH_KIT, -1, reverb=0.2, drive=6, layers=(_backbeat(gm.BRUSH_KIT, -5),))
        if is_lively
        else Player(gm.BRUSH_KIT, -8, reverb=0.15),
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
    character = CHARACTERS[mood]._replace(tempo=(104, 134) if is_lively else (70, 100))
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
    lead = Player(gm.PIANO, -1.5, reverb=0.45, treble=6)
    if mood == "tense":
        lead = Player(gm.HORNS, -1, reverb=0.5, treble=6, bite=0.5, octave=-1)
    players = {
        MELODY: lead,
        BASS: Player(gm.STRINGS, -1, reverb=0.15, bite=0.6, with_drums=is_lively, family=_AS_BASS),
        HARMONY: Player(gm.STRINGS, -2 if is_lively else -5, -0.3, 0.3, treble=4, bite=0.9, family=_AS_PIANO),
        PAD: Player(gm.TREMOLO_STRINGS if mood == "tense" else gm.SLOW_STRINGS, -8, 0.3, 0.5, family=_AS_STRINGS),
        DRUMS: Player(gm.POWER_KIT, 2 if is_lively else -6, reverb=0.35, drive=6),
    }
    doubles = {MELODY: Player(gm.STRINGS, -5, -0.2, 0.5, bite=0.5), PAD: Player(gm.CHOIR, -10, 0, 0.6, 0.5)}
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
    return Setting(character, ensemble, Feel(0.008), Mix(room=2.8, bass=2, middle=-2, treble=-1))


def _ambient(mood: Mood) -> Setting:
    """Pads in a vast room, with a few notes that echo, and no drums."""
    is_lively, is_major = mood in _LIVELY, mood in ("happy", "calm")
    air = Layer(program=gm.SLOW_STRINGS, level=-13, octave=1, pan=0.2, low_cut=500, reverb=0.9)
    players = {
        MELODY: Player(gm.ELECTRIC_PIANO if is_major else gm.PIANO, -2, 0.1, reverb=0.55, echo=0.3, treble=6),
        BASS: Player(gm.FRETLESS_BASS, -2, reverb=0.1),
        HARMONY: Player(gm.HARP, -3, -0.35, reverb=0.5, width=0.4, echo=0.25, treble=5, family=_AS_PIANO),
        PAD: Player(gm.HALO_PAD if is_major else gm.WARM_PAD, -5, 0, 0.7, 0.6, layers=(air,), family=_AS_STRINGS),
    }
    tempo, busyness = ((76, 104), (0.1, 0.5)) if is_lively else ((56, 82), (0, 0.25))
    character = CHARACTERS[mood]._replace(tempo=tempo, busyness=busyness, is_legato=True)
    ensemble = Ensemble(players, Player(gm.CELESTA, -4, -0.1, reverb=0.55, echo=0.3))
    return Setting(character, ensemble, Feel(0.016, roll=0.025), Mix(room=4.5, middle=-3, treble=4))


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
