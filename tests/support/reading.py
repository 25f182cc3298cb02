"""Reading a written file back with PyAV alone."""

import hashlib
import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

import av
import numpy as np
import pytest
from av.video.reformatter import VideoReformatter

from cutscore import cli
from support.making import NUMBER_BITS, SEED_BITS, SOUND_RATE

ONE_WORKER = {"PYTHON_CPU_COUNT": "1"}
"""The environment for a command that need not pay for each further worker to start and load its models."""


@dataclass
class Watched:
    pictures: np.ndarray
    times: np.ndarray
    complaints: list
    """What FFmpeg logged as a warning or worse."""

    @property
    def size(self):
        return self.pictures.shape[2], self.pictures.shape[1]

    @property
    def codes(self):
        """The (seed, frame number) that each marked picture carries."""
        count, (width, height) = NUMBER_BITS + SEED_BITS, self.size
        bits = self.pictures[:, -height // 30, ((np.arange(count) + 0.5) * width / count).astype(int), 1] > 110
        return [(code >> NUMBER_BITS, code % 2**NUMBER_BITS) for code in (bits @ 2 ** np.arange(count)).tolist()]

    @property
    def flashes(self):
        width, height = self.size
        lit = self.pictures[:, height // 2 - 3 : height // 2 + 3, width // 2 - 3 : width // 2 + 3].min(axis=(1, 2, 3))
        return self.times[np.diff((lit > 225).astype(int), prepend=0) > 0]

    def band(self, number=5):
        """The colour of the top of one picture."""
        width, height = self.size
        return self.pictures[number, 2 : height // 14, width * 9 // 20 : width * 11 // 20].mean(axis=(0, 1))


def watch(path):
    av.logging.set_level(av.logging.WARNING)
    try:
        with av.logging.Capture(local=False) as log, av.open(f"file:{path}") as container:
            frames = list(container.decode(video=0))
    finally:
        av.logging.set_level(None)
    converter = VideoReformatter()  # Setting one up takes longer than converting a frame.
    pictures = np.array([_as_shown(frame, converter) for frame in frames])
    return Watched(pictures, np.array([frame.time for frame in frames]), log)


def hear(path):
    """Stereo samples, with the first at time 0."""
    with av.open(f"file:{path}") as container:
        resampler, frames = av.AudioResampler("fltp", "stereo", SOUND_RATE), list(container.decode(audio=0))
        samples = np.hstack([block.to_ndarray() for frame in [*frames, None] for block in resampler.resample(frame)]).T
    lead = round(frames[0].time * SOUND_RATE)
    return np.pad(samples, ((lead, 0), (0, 0))) if lead > 0 else samples[-lead:]


def click_times(samples):
    """When each burst at 1 kHz starts."""
    tone = samples.mean(axis=1) * np.exp(-2000j * np.pi * np.arange(len(samples)) / SOUND_RATE)
    level = abs(np.convolve(tone, np.ones(192), "same"))
    loud = np.flatnonzero(level > 0.4 * level.max())
    return loud[np.diff(loud, prepend=-SOUND_RATE) > SOUND_RATE // 20] / SOUND_RATE


def picture_digest(path):
    """Of the decoded planes, since a container may frame the same packets in its own way."""
    digest, converter = hashlib.sha256(), VideoReformatter()
    with av.open(f"file:{path}") as container:
        for frame in container.decode(video=0):
            digest.update(converter.reformat(frame, format="rgb48le", threads=1).to_ndarray().tobytes())
    return digest.hexdigest()


def run(*arguments, environment=None, **options):
    """The command, in a process of its own."""
    command = [sys.executable, "-m", "cutscore", *map(str, arguments)]
    environment = os.environ | ONE_WORKER | (environment or {})
    return subprocess.run(command, capture_output=True, text=True, env=environment, **options)


def invoke(*arguments, cwd="."):
    """As `run`, but in this process, whose imports and workers save some seconds."""
    with (
        patch.object(sys, "argv", ["cutscore", *map(str, arguments)]),
        patch.object(cli, "end_on_signals"),
        patch.object(cli.log, "handlers", []),
        chdir(cwd),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
        pytest.raises(SystemExit) as ending,
    ):
        cli.main()
    return subprocess.CompletedProcess(arguments, ending.value.code, stdout.getvalue(), stderr.getvalue())


def _as_shown(frame, converter):
    """RGB, turned as its display matrix says."""
    picture = converter.reformat(frame, format="rgb24", src_colorspace=_matrix(frame), threads=1).to_ndarray()
    if (display := frame.side_data.get("DISPLAYMATRIX")) is None:
        return picture
    a, b, _, c, d = np.sign(np.frombuffer(bytes(display), np.int32)[:5])
    return picture.transpose(1, 0, 2)[::b, ::c] if b else picture[::d, ::a]


def _matrix(frame):
    return "ITU709" if frame.colorspace == 1 else "ITU601"
