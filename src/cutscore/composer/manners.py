"""A manner says how a passage is played, and nothing of its tune. Each trait is a class from 0 to CLASSES - 1."""

CLASSES = 8

RHYTHM_TRAITS = ("fullness", "off_beat", "off_eighth", "same_rhythm", "same_notes")
NOTE_TRAITS = ("length", "unevenness", "range", "interval", "repeated", "chord_tones", "out_of_key")
PART_TRAITS = (*RHYTHM_TRAITS, *NOTE_TRAITS)
CHORD_TRAITS = ("changes", "minor_chords", "foreign_chords", "as_two_before", "as_four_before")
