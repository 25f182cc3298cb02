"""Fills in the sheets of several takes together, one word of each at a time."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cutscore.arrays import Floats
from cutscore.composer import note_rules, rhythm_rules
from cutscore.composer.arrangement import Brief
from cutscore.composer.context import context_at, hints_at
from cutscore.composer.model import COLUMNS, Recurrence
from cutscore.composer.sheet import LEAD_IN, STEPS, Sheet
from cutscore.composer.words import (
    ATTRIBUTES,
    BAR_WORD,
    KINDS,
    NOTE_WORD,
    PART_WORD,
    STEP_WORD,
    UNUSED,
    Place,
    Places,
    write,
)
from cutscore.progress import Progress

# Each attribute's rule, and the temperature at which the model's own logits are read.
_RULES: dict[str, tuple[Callable[[Brief, Sheet, Place], Floats], float]] = {
    "echo": (rhythm_rules.echo_bias, 1.0),
    "beat": (rhythm_rules.beat_bias, 0.9),
    "density": (rhythm_rules.density_bias, 1.5),
    "strength": (rhythm_rules.strength_bias, 1.0),
    "chord": (note_rules.chord_bias, 1.1),
    "pitch": (note_rules.pitch_bias, 0.95),
    "late_chord": (note_rules.late_chord_bias, 1.0),
    "duration": (note_rules.duration_bias, 0.8),
    "velocity": (note_rules.velocity_bias, 0.9),
}
_LEAST_ODDS = np.log(0.03)  # against the likeliest value: a small model's long tail is mostly mistakes
_LEAD_OF_KIND, _DETAILS_OF_KIND = (
    [
        [index for index, each in enumerate(ATTRIBUTES) if each.kind == kind and each.is_lead == is_lead]
        for kind in KINDS
    ]
    for is_lead in (True, False)
)


def sample_sheets(
    model: Recurrence, brief: Brief, blank: Sheet, rngs: Sequence[np.random.Generator], progress: Progress
) -> list[Sheet]:
    """One copy of `blank` for each of `rngs`, filled in up to the last bar, which is left for the final chord."""
    # The takes lie end to end, so that one look-up serves them all.
    joined = np.tile(blank, len(rngs))
    sheets = np.split(joined, len(rngs))
    spellings = [_spell(sheet) for sheet in sheets]
    first_bars = np.arange(len(rngs)) * len(blank)
    words = np.full((len(rngs), len(ATTRIBUTES)), UNUSED)
    places = [Place(BAR_WORD, LEAD_IN, 0, 0, 0)] * len(rngs)

    def draw(take: int, attribute: int, logits: Floats) -> int:
        name = ATTRIBUTES[attribute].name
        rule, temperature = _RULES[name]
        scores = logits[take, COLUMNS[name]] / temperature + rule(brief, sheets[take], places[take])
        odds = np.cumsum(np.exp(scores - scores.max()) * (scores >= scores.max() + _LEAST_ODDS))
        value = words[take, attribute] = int(np.searchsorted(odds, rngs[take].random() * odds[-1], side="right"))
        places[take] = write(sheets[take], places[take], name, value)
        return value

    while upcoming := {take: place for take, spelling in enumerate(spellings) if (place := next(spelling, None))}:
        places = [upcoming.get(take, place) for take, place in enumerate(places)]
        kinds, bars, roles, steps, voices = np.array(places).T
        if kinds[0] == BAR_WORD:
            progress("Composing", places[0].bar - LEAD_IN, len(blank) - LEAD_IN)
        batch = Places(kinds, bars + first_bars, roles, steps, voices)
        logits = model.leads(context_at(joined, batch, words))
        words.fill(UNUSED)
        leads = np.zeros(len(rngs), int)
        for take, place in upcoming.items():
            leads[take] = draw(take, _LEAD_OF_KIND[place.kind][0], logits)
        logits = model.details(hints_at(joined, batch, leads))
        for take, place in upcoming.items():
            for attribute in _DETAILS_OF_KIND[place.kind]:
                draw(take, attribute, logits)
    return sheets


def _spell(sheet: Sheet) -> Iterator[Place]:
    """The place of each word in turn. The word must be on the sheet before the next place is asked for."""
    for bar in range(LEAD_IN, len(sheet) - 1):
        yield Place(BAR_WORD, bar, 0, 0, 0)
        for role in np.flatnonzero(sheet["playing"][bar]).tolist():
            yield Place(PART_WORD, bar, role, 0, 0)
            strength = sheet["strength"][bar, role]
            for _ in range(sheet["density"][bar, role]):
                yield Place(STEP_WORD, bar, role, STEPS, 0)
                step = int(np.flatnonzero(strength)[-1])
                for voice in range(strength[step]):
                    yield Place(NOTE_WORD, bar, role, step, voice)
