"""Batches of tracks mixed at random. They are mixed as spectra, which is a hundred times quicker than as samples."""

import torch
from torch import Tensor
from torch.nn import functional

from cutscore.analysis.sound.spectrum import MEL_BANDS, MEL_CENTRES

_FRAMES = 300


def draw_batch(talk: Tensor, others: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Mel power (count, frames, 64) and targets (count, frames, 2), from stacks of `talk_track` and `other_track`."""
    spoken = _excerpts(talk, count) * _chance(count, 0.72)
    power, targets = spoken[..., :MEL_BANDS] * _microphone(count), spoken[..., MEL_BANDS:]
    for share, loudest_db in (0.93, 6), (0.35, 0):
        decibels = loudest_db - 36 * _between(count, 0, 1) * _between(count, 0.3, 1)
        other = _excerpts(others, count) * _microphone(count) * 10 ** (decibels / 10)
        power = _sum(power, other * _chance(count, share))
    hiss = torch.exp(0.4 * torch.randn_like(power)) * _microphone(count) * 10 ** _between(count, -8, -4)
    power = _sum(power, hiss * _chance(count, 0.7))
    wander = functional.interpolate(torch.randn(count, 1, 7), _FRAMES, mode="linear").transpose(1, 2)
    gain = 10 ** (_between(count, -4.5, -1) + 0.5 * wander * _chance(count, 0.15))  # A phone's gain is automatic.
    start, places = _between(count, -_FRAMES, _FRAMES), torch.arange(_FRAMES)[:, None]
    is_muted = _chance(count, 0.15) & (places > start) & (places < start + _FRAMES / 2)
    return power * gain * ~is_muted, targets * ~is_muted


def _excerpts(tracks: Tensor, count: int) -> Tensor:
    frames = torch.randint(tracks.shape[1] - _FRAMES, (count, 1)) + torch.arange(_FRAMES)
    return tracks[torch.randint(len(tracks), (count, 1)), frames].float()


def _sum(first: Tensor, second: Tensor) -> Tensor:
    """Two sounds reinforce or cancel each other by chance, less so in the wider bands."""
    phase = torch.cos(torch.pi * torch.rand_like(first)) * torch.linspace(0.7, 0.25, MEL_BANDS)
    return first + second + 2 * phase * (first * second).sqrt()


def _microphone(count: int) -> Tensor:
    """(count, 1, 64): a random response, which loses the bass and sometimes the treble."""
    hertz = torch.tensor(MEL_CENTRES, dtype=torch.float32)
    bels = functional.interpolate(0.4 * torch.randn(count, 1, 8), MEL_BANDS, mode="linear")
    bass = (_between(count, 10, 200) / hertz) ** 4
    treble = (hertz / _between(count, 2500, 7000)) ** 24 * _chance(count, 0.25)
    return 10**bels / (1 + bass + treble)


def _between(count: int, low: float, high: float) -> Tensor:
    return low + (high - low) * torch.rand(count, 1, 1)


def _chance(count: int, share: float) -> Tensor:
    return torch.rand(count, 1, 1) < share
