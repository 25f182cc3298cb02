"""Fills in the sheets of several candidates together, one token of each at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from cutscore.composer import note_rules, rhythm_rules
from cutscore.composer.arrangement import Brief, aim_of
from cutscore.composer.context import context_at, hints_at
from cutscore.composer.ending import write_ending
from cutscore.composer.model import COLUMNS, Recurrence
from cutscore.composer.parts import MELODY
from cutscore.composer.rhythm_rules import Ruling
from cutscore.composer.sheet import LEAD_IN, Sheet
from cutscore.composer.tokens import (
    ATTRIBUTES,
    BAR_TOKEN,
    KINDS,
    PART_TOKEN,
    UNUSED,
    Place,
    Places,
    places_to_fill,
    write,
)
from cutscore.core import Floats, Progress

Rules = Mapping[str, Callable[[Brief, Sheet, Place], Ruling]]  # by the name of the attribute

STEERING: Rules = {
    "echo": rhythm_rules.echo_rule,
    "beat": rhythm_rules.beat_rule,
    "density": rhythm_rules.density_rule,
    "strength": rhythm_rules.strength_rule,
    "chord": note_rules.chord_rule,
    "pitch": note_rules.pitch_rule,
    "late_chord": note_rules.late_chord_rule,
    "duration": note_rules.duration_rule,
    "velocity": note_rules.velocity_rule,
}
# Values with less than these odds against the likeliest are never drawn: a small model's long tail is mostly mistakes.
_LEAST_ODDS = dict.fromkeys(STEERING, 0.002) | {"pitch": 0.005}
# Indices into ATTRIBUTES, where each kind's lead comes before its details.
_ATTRIBUTES_OF_KIND = [[index for index, each in enumerate(ATTRIBUTES) if each.kind == kind] for kind in KINDS]


def sample_sheets(model: Recurrence, briefs: Sequence[Brief], rules: Rules, progress: Progress) -> list[Sheet]:
    """A finished sheet for each of `briefs`."""
    # The sheets lie end to end, so that one look-up serves them all.
    joined, count = np.concatenate([brief.blank for brief in briefs]), len(briefs)
    first_bars = np.cumsum([0, *(len(brief.blank) for brief in briefs[:-1])])
    sheets = np.split(joined, first_bars[1:])
    to_fill = [_aimed_places(brief, sheet) for brief, sheet in zip(briefs, sheets, strict=True)]
    tokens = np.full((count, len(ATTRIBUTES)), UNUSED)
    places = [Place(BAR_TOKEN, LEAD_IN, 0, 0, 0)] * count

    def draw(candidate: int, attribute: int, logits: Floats) -> int:
        name, brief, sheet = ATTRIBUTES[attribute].name, briefs[candidate], sheets[candidate]
        ruling = rules[name](brief, sheet, places[candidate])
        if isinstance(ruling, int):
            value = ruling
        else:
            value = _drawn(logits[candidate, COLUMNS[name]] + ruling, _LEAST_ODDS[name], brief.rng)
        tokens[candidate, attribute] = value
        places[candidate] = write(sheet, places[candidate], name, value)
        return value

    while upcoming := {candidate: place for candidate, left in enumerate(to_fill) if (place := next(left, None))}:
        places = [upcoming.get(candidate, place) for candidate, place in enumerate(places)]
        kinds, bars, roles, steps, voices = np.array(places).T
        if kinds[0] == BAR_TOKEN:
            progress("Composing", places[0].bar - LEAD_IN, len(sheets[0]) - LEAD_IN)
        batch: Places = Place(kinds, bars + first_bars, roles, steps, voices)
        logits = model.leads(context_at(joined, batch, tokens))
        tokens.fill(UNUSED)
        leads = np.zeros(count, int)
        for candidate, place in upcoming.items():
            leads[candidate] = draw(candidate, _ATTRIBUTES_OF_KIND[place.kind][0], logits)
        logits = model.details(hints_at(joined, batch, leads))
        for candidate, place in upcoming.items():
            for attribute in _ATTRIBUTES_OF_KIND[place.kind][1:]:
                draw(candidate, attribute, logits)
    for brief, sheet in zip(briefs, sheets, strict=True):
        tune = sheet["pitch"][:, MELODY]
        tune += (tune > 0) * brief.lift[:, None, None]
        write_ending(brief, sheet)
    return sheets


def _aimed_places(brief: Brief, sheet: Sheet) -> Iterator[Place]:
    """The places to fill. A part is given its aim as its turn comes, since that depends on the parts before it."""
    for place in places_to_fill(sheet):
        if place.kind == PART_TOKEN:
            sheet["aim"][place.bar, place.role] = aim_of(brief, sheet, place.bar, place.role)
        yield place


def _drawn(logits: Floats, least_odds: float, rng: np.random.Generator) -> int:
    odds = np.exp(logits - logits.max())
    odds = (odds * (odds >= least_odds)).cumsum()
    return int(odds.searchsorted(rng.random() * odds[-1], side="right"))
