"""Clips, photos and songs with known marks, written through PyAV and Pillow directly.

A marked picture has a red band on top, a white square in the middle for 0.1 s from every whole second, and its
frame's number and its clip's seed as rows of black and white blocks at the bottom. Its sound clicks at each flash.
"""

import os
from fractions import Fraction

import av
import cv2
import numpy as np

SOUND_RATE = 48000
NUMBER_BITS, SEED_BITS = 11, 5
FAST = {"preset": "ultrafast", "g": "30", "bf": "2", "x264-params": "scenecut=0:stitchable=1:b-adapt=0", "qp": "24"}
FAST |= {"slices": "2"}  # As many cameras write a frame.


def scenery(seed, size, speed=30):
    """A function from seconds to a picture that pans over sharp shapes, none of them red. Seeds look unlike."""
    rng, (width, height) = np.random.default_rng(seed), size
    base = rng.integers(60, 200, 3)
    world = np.empty((height, 6 * width, 3), np.uint8)
    world[:] = np.minimum(base, [base[1] + 20, 255, 255])
    for _ in range(150):
        red, green, blue = (base + rng.integers(-90, 90, 3)).clip(20, 235).tolist()
        x, y, side = rng.integers(6 * width), rng.integers(height), rng.integers(height // 14, height // 4)
        colour = min(red, green + 20), green, blue
        if seed % 2:
            cv2.circle(world, (int(x), int(y)), int(side) // 2, colour, -1)
        else:
            cv2.rectangle(world, (int(x), int(y)), (int(x + side), int(y + side // (1 + seed % 3))), colour, -1)
    wrapped = np.hstack([world, world[:, :width]])
    return lambda time: wrapped[:, round(speed * time) % (6 * width) :][:, :width].copy()


def fixed_camera(take, size=(320, 180)):
    """A function from seconds to one still view, which a small figure crosses at another height in each take."""
    view = scenery(7, size)(0)

    def paint(time):
        centre = round(size[0] * (0.1 + 0.12 * time)), round(size[1] * (0.2 + 0.25 * take))
        return cv2.circle(view.copy(), centre, size[1] // 18, (255, 255, 255), -1)

    return paint


def marked(picture, time, number=0, seed=0):
    picture = picture.copy()
    height, width = picture.shape[:2]
    picture[: height // 10] = np.tile(np.uint8([252, 0, 0]), (width, 1))  # Whole rows are quicker to copy.
    if time % 1 < Fraction(99, 1000):
        reach = min(width, height) // 8
        picture[height // 2 - reach : height // 2 + reach, width // 2 - reach : width // 2 + reach] = 255
    code = number | seed << NUMBER_BITS
    bits = code >> (np.arange(width) * (NUMBER_BITS + SEED_BITS) // width) & 1
    picture[-(height // 12) :] = np.uint8(235 * bits[:, None]).repeat(3, axis=1)
    return picture


def clicks(times, seconds, gain=0.8):
    samples, time = np.zeros(round((seconds + 1) * SOUND_RATE), np.float32), np.arange(SOUND_RATE // 10) / SOUND_RATE
    for start in times:
        samples[round(start * SOUND_RATE) :][: len(time)] += gain * np.sin(2000 * np.pi * time) * np.exp(-80 * time)
    return samples[: round(seconds * SOUND_RATE)]


def write_clip(
    path,
    seconds=4,
    *,
    seed=0,
    size=(320, 180),
    rate=30,
    paint=None,
    times=None,
    codec="libx264",
    options=None,
    pixels="yuv420p",
    store=None,
    setup=None,
    sound=True,
    sound_start=0,
    sound_codec="aac",
    sound_rate=SOUND_RATE,
    layout="mono",
    clock_start=0,
    tags=None,
    container_options=None,
):
    """`paint(time)` replaces the marked picture, `store(picture)` makes the frame of it, `setup(stream)` sets flags."""
    rate = Fraction(rate)
    times = [number / rate for number in range(round(seconds * rate))] if times is None else times
    background = scenery(seed, size)
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(f"file:{path}", "w", container_options=container_options) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, rate, dict(FAST if codec == "libx264" else {}) | (options or {}))
        packets = []
        audio = None if sound is False else container.add_stream(sound_codec, sound_rate, layout=layout)
        for number, time in enumerate(times):
            picture = paint(time) if paint else marked(background(time), time, number, seed)
            frame = (store or as_frame)(picture)
            if number == 0:
                encoder = stream.codec_context
                encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, pixels
                encoder.thread_count = 1  # Threads cost more than they save on pictures this small.
                if setup:
                    setup(stream)
            frame.pts, frame.time_base = round((time + clock_start) * rate), 1 / rate
            packets += stream.encode(frame)
        packets += stream.encode(None)
        if audio:
            samples = clicks(range(int(seconds - 0.01) + 1), seconds) if sound is True else sound
            packets += _encoded(audio, samples[round(sound_start * SOUND_RATE) :], sound_start + clock_start)
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def as_frame(picture):
    return av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")


def write_song(path, samples, *, codec=None, rate=SOUND_RATE, layout="stereo", tags=None, container_options=None):
    """`samples` are mono, at SOUND_RATE. The suffix chooses the codec."""
    usual = {".wav": "pcm_s16le", ".flac": "flac", ".mp3": "libmp3lame", ".m4a": "aac", ".opus": "libopus"}
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(f"file:{path}", "w", container_options=container_options) as container:
        container.metadata.update(tags or {})
        container.mux(_encoded(container.add_stream(codec or usual[path.suffix.lower()], rate, layout=layout), samples))
    return path


def groove(tempo=120, seconds=20, *, first=0.0, loud=lambda time: True, ending=False):
    """Bars of four over four chords, with drums wherever `loud(time)`. With `ending`, a last chord rings out."""
    rng, beat = np.random.default_rng(0), 60 / tempo
    samples, time = np.zeros(round((seconds + 4) * SOUND_RATE), np.float32), np.arange(SOUND_RATE) / SOUND_RATE
    kick = np.sin(2 * np.pi * (50 * time - 3 * np.exp(-30 * time))) * np.exp(-14 * time)
    snare = 0.4 * rng.normal(size=len(time)) * np.exp(-25 * time)
    chords = [
        sum(np.sin(2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * time) for pitch in chord) * np.exp(-6 * time) / 6
        for chord in ((48, 60, 64, 67), (45, 57, 60, 64), (41, 53, 57, 60), (43, 55, 59, 62))
    ]
    count = int((seconds - first - 1.5) / beat) // 4 * 4 + 1 if ending else int((seconds - first) / beat) + 1
    for number in range(count):
        start = first + number * beat
        sound = chords[number // 4 % 4] * (0.5 if number % 4 else 1)
        sound = sound + (snare if number % 2 else kick) if loud(start) else 0.3 * sound
        samples[round(start * SOUND_RATE) :][: len(time)] += 0.4 * sound
    return samples[: round(seconds * SOUND_RATE)]


def speech(seconds, gain=0.1):
    """Voiced syllables, four a second, in phrases of 1.5 s."""
    time = np.arange(round(seconds * SOUND_RATE)) / SOUND_RATE
    phase = 2 * np.pi * np.cumsum(140 + 25 * np.sin(5 * time)) / SOUND_RATE
    voice = sum(np.sin(n * phase) / (1 + abs(n - 4)) for n in range(2, 14))
    return (gain * voice * np.sin(4 * np.pi * time) ** 2 * (time % 2 < 1.5)).astype(np.float32)


def _encoded(stream, samples, start=0):
    frame = av.AudioFrame.from_ndarray(np.asarray(samples, np.float32)[None], "flt", "mono")
    frame.sample_rate, frame.time_base, frame.pts = SOUND_RATE, Fraction(1, SOUND_RATE), round(start * SOUND_RATE)
    return stream.encode(frame) + stream.encode(None)


def padded_groove(path, tempo):
    """A WAV of 12 s whose size, date and first and last second are the same at every tempo."""
    write_song(path, np.pad(groove(tempo, 10), SOUND_RATE))
    os.utime(path, (1_000_000_001, 1_000_000_001))
    return path
