"""Training a small network by Muon. PyTorch's own takes no kernels, and crawls on a processor without bfloat16."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

_DECAY, _MOMENTUM = 0.05, 0.95
_WARM_UP_STEPS = 40
_NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # The polynomial that drives every singular value towards 1.


class Muon(torch.optim.Optimizer):
    """`muon_step` as an optimiser, whose state a checkpoint can hold."""

    def __init__(self, weights: list[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    def step(self, closure: None = None) -> None:  # type: ignore[override]
        [group] = self.param_groups
        for weight in group["params"]:
            muon_step(weight, self.state[weight].setdefault("momentum_buffer", torch.zeros_like(weight)), group["lr"])


def descend(
    network: nn.Module, next_loss: Callable[[], Tensor], *, steps: int, rate: float, report: Callable[[int, int], None]
) -> list[float]:
    """Trains in place, and returns each step's loss. The rate holds for a while, then falls to nothing.

    The biases, and the layer that is named `head`, are left to AdamW.
    """
    named = network.named_parameters()
    hidden = {each for name, each in named if each.ndim > 1 and not name.startswith("head")}
    others = [each for each in network.parameters() if each not in hidden]
    optimisers = torch.optim.AdamW(others, weight_decay=0), Muon(list(hidden))
    losses = []
    for step in range(steps):
        network.zero_grad()
        torch.autograd.backward(loss := next_loss())
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / _WARM_UP_STEPS, 1, 1.5 * (1 - step / steps))
            optimiser.step()
        losses.append(loss.item())
        report(step + 1, steps)
    return losses


def muon_step(weight: Tensor, momentum: Tensor, rate: float) -> None:
    """Moves a weight along its orthogonalised momentum, as far as a step of AdamW would."""
    assert weight.grad is not None
    update = weight.grad.lerp(momentum.lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM).flatten(1)
    is_tall = update.shape[0] > update.shape[1]  # The result is the same either way, but the smaller Gram is cheaper.
    update = (update.T if is_tall else update) / (update.norm() + 1e-12)
    first, third, fifth = _NEWTON_SCHULZ
    for _ in range(5):
        gram = update @ update.T
        update = torch.addmm(update, torch.addmm(gram, gram, gram, beta=third, alpha=fifth), update, beta=first)
    update = update.T if is_tall else update
    weight.data.mul_(1 - rate * _DECAY).sub_(update.reshape(weight.shape), alpha=rate * 0.2 * max(update.shape) ** 0.5)
