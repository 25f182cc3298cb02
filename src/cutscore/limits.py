"""Sizes past which input is refused at once. Each is far above what people really bring."""

MOST_FILES = 200_000
MOST_FRAME_PIXELS = 8192 * 8192
MOST_CLIP_HOURS = 24
MOST_SONG_HOURS = 3
MOST_OUTPUT_HOURS = 6
MOST_OUTPUT_SIDE = 8192
MOST_OUTPUT_RATE = 240
MOST_PLAN_BYTES = 32 * 2**20
