"""The five roles that a part can have, and the drums that the last of them can play."""

ROLES = ("melody", "bass", "harmony", "pad", "drums")
MELODY, BASS, HARMONY, PAD, DRUMS = range(len(ROLES))
VOICES = 4  # the most notes that a part can start at once
VOICES_OF_ROLE = (1, 1, VOICES, VOICES, 3)

KICK, SIDE_STICK, SNARE, CLAP, CLOSED_HAT, FLOOR_TOM, OPEN_HAT = 36, 37, 38, 39, 42, 43, 46
MIDDLE_TOM, CRASH, HIGH_TOM, RIDE, TAMBOURINE, SHAKER = 47, 49, 50, 51, 54, 70
# The drums that a sheet uses, each with the General MIDI drums that are folded onto it.
DRUM_KIN = {
    KICK: (35, 36),
    SIDE_STICK: (37,),
    SNARE: (38, 40),
    CLAP: (39,),
    CLOSED_HAT: (42, 44),
    FLOOR_TOM: (41, 43),
    OPEN_HAT: (46,),
    MIDDLE_TOM: (45, 47),
    CRASH: (49, 52, 55, 57),
    HIGH_TOM: (48, 50),
    RIDE: (51, 53, 59),
    TAMBOURINE: (54,),
    SHAKER: (69, 70, 82),
}
DRUM_KIT = tuple(DRUM_KIN)
