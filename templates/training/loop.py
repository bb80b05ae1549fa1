"""What all training shares: its options, its optimiser and its loop."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from templates.training.onnx_files import export, restore

RATE, RESUMED_RATE = 0.006, 0.001


@dataclass(frozen=True)
class Run:
    """The options of the command."""

    steps: int
    resume: bool
    seed: int
    out: Path | None
    bfloat16: bool

    def rate(self, step: int) -> float:
        """The learning rate. It rises at first, and falls to nothing at the end."""
        return (RESUMED_RATE if self.resume else RATE) * min(step / 100, 1, 1.5 * (1 - step / self.steps))


class Optimiser:
    """Muon learns the large `inner` weights much sooner than Adam, which takes the others.

    PyTorch's own Muon takes no convolutions, and is slow on a processor without bfloat16.
    """

    def __init__(self, weights: Iterable[Tensor], inner: Iterable[Tensor]) -> None:
        self._weights, self._momenta = list(weights), {each: torch.zeros_like(each) for each in inner}
        self._adam = torch.optim.Adam([each for each in self._weights if each not in self._momenta])

    def step(self, loss: Tensor, rate: float) -> None:
        loss.backward()
        nn.utils.clip_grad_norm_(self._weights, 2)
        self._adam.param_groups[0]["lr"] = rate / 4
        self._adam.step()
        self._adam.zero_grad()
        with torch.no_grad():
            for weight, momentum in self._momenta.items():
                momentum.mul_(0.92).add_(weight.grad)
                weight.mul_(1 - 0.03 * rate).sub_(_orthogonal(weight.grad + 0.92 * momentum), alpha=rate)
                weight.grad = None


def _orthogonal(update: Tensor) -> Tensor:
    matrix = update.flatten(1) / (update.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix.reshape(update.shape)


def convolution(before: int, after: int, *shape: int | tuple[int, int]) -> nn.Sequential:
    """`shape` is the kernel, the stride, the padding and perhaps the dilation."""
    layer = nn.Conv2d(before, after, *shape, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


def train(
    network: nn.Module,
    batch: Callable[[], tuple[Tensor, ...]],
    losses_of: Callable[..., Tensor],
    path: Path,
    run: Run,
) -> None:
    """Trains a network of convolutions, and writes it every 250 steps.

    A batch begins with the pictures. `losses_of` takes what the network gave, and then the whole batch.
    """
    network.to(memory_format=torch.channels_last)
    if run.resume:
        restore(network, path, torch.cat([batch()[0] for _ in range(8)]))
    average = torch.optim.swa_utils.AveragedModel(
        network, multi_avg_fn=torch.optim.swa_utils.get_ema_multi_avg_fn(0.99), use_buffers=True
    )
    kernels = [each.weight for each in network.modules() if isinstance(each, nn.Conv2d) and each.bias is None]
    optimiser, total = Optimiser(network.parameters(), kernels), []
    for step in range(1, run.steps + 1):
        planes, *wanted = batch()
        with torch.autocast("cpu", torch.bfloat16, run.bfloat16):
            given = network(planes)
        losses = losses_of(given.float(), planes, *wanted)
        optimiser.step(losses.sum(), run.rate(step))
        average.update_parameters(network)
        total.append(losses.detach())
        if step % 250 == 0 or step == run.steps:
            report(step, total)
            export(average.module, run.out or path, planes[:1])


def report(step: int, losses: list[Tensor]) -> None:
    """Prints the mean of each kind of loss, and empties the list."""
    print(f"Step {step}: losses", *(f"{loss:.4f}" for loss in torch.stack(losses).mean(0)), flush=True)
    losses.clear()
