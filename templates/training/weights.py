"""What all training shares: its options, its loop, and the way to a model's ONNX file and back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

RATE, RESUMED_RATE = 0.006, 0.001
KERNEL_LENGTH = 1.3
"""About what training leaves. It sets how far one step turns a kernel, and nothing else."""


@dataclass(frozen=True)
class Run:
    """The options of the command."""

    steps: int
    resume: bool
    seed: int
    out: Path | None
    bfloat16: bool

    def pace(self, step: int) -> float:
        """The share of the full learning rate. It rises at first, and falls to nothing at the end."""
        return min(step / 100, 1, 1.5 * (1 - step / self.steps))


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
    kernels = {
        each: torch.zeros_like(each) for each in network.parameters() if each.ndim == 4 and each.shape[3] > 1
    }
    adam = torch.optim.AdamW([each for each in network.parameters() if each not in kernels], weight_decay=0)
    total = []
    for step in range(1, run.steps + 1):
        rate = (RESUMED_RATE if run.resume else RATE) * run.pace(step)
        planes, *wanted = batch()
        with torch.autocast("cpu", torch.bfloat16, run.bfloat16):
            given = network(planes)
        losses = losses_of(given.float(), planes, *wanted)
        network.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        adam.param_groups[0]["lr"] = rate / 4
        adam.step()
        with torch.no_grad():
            for kernel, momentum in kernels.items():
                momentum.mul_(0.92).add_(kernel.grad)
                kernel.mul_(1 - 0.03 * rate).sub_(_orthogonal(kernel.grad + 0.92 * momentum), alpha=rate)
        average.update_parameters(network)
        total.append(losses.detach())
        if step % 250 == 0 or step == run.steps:
            report(step, total)
            export(average.module, run.out or path, planes[:1])


def _orthogonal(update: Tensor) -> Tensor:
    """The step of the Muon optimiser. PyTorch's own takes no convolutions."""
    matrix = update.flatten(1) / (update.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix.reshape(update.shape)


def report(step: int, losses: list[Tensor]) -> None:
    """Prints the mean of each kind of loss, and empties the list."""
    print(f"Step {step}: losses", *(f"{loss:.4f}" for loss in torch.stack(losses).mean(0)), flush=True)
    losses.clear()


def export(network: nn.Module, path: Path, example: Tensor) -> None:
    torch.onnx.export(
        network.eval(),
        (example,),
        path,
        input_names=["pictures"],
        dynamic_axes={"pictures": {0: "count", 2: "height", 3: "width"}},
        opset_version=13,
        dynamo=False,
    )


@torch.no_grad()
def restore(network: nn.Module, path: Path, batch: Tensor) -> None:
    """The file has each batch norm folded into its convolution. A typical `batch` parts them again."""
    graph = onnx.load(path).graph
    arrays = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    layers = (node.input[1:] for node in graph.node if node.op_type in ("Conv", "Gemm"))
    folded: list[tuple[Tensor, Tensor]] = []

    def fill(module: nn.Module, inputs: tuple[Tensor]) -> None:
        if isinstance(module, nn.BatchNorm2d):
            scale, bias = folded.pop()
            variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
            module.running_mean.copy_(mean)
            module.running_var.copy_(variance)
            module.weight.copy_(scale * (variance + module.eps).sqrt())
            module.bias.copy_(scale * mean + bias)
            return
        weight, bias = (arrays[name] for name in next(layers))
        if module.bias is None:
            scale = weight.flatten(1).norm(dim=1) / KERNEL_LENGTH + 1e-9
            folded.append((scale, bias))
            weight = weight / scale[:, None, None, None]
        else:
            module.bias.copy_(bias)
        module.weight.copy_(weight)

    # The file lists the layers in the order in which they run.
    kinds = nn.Conv2d, nn.BatchNorm2d, nn.Linear
    hooks = [each.register_forward_pre_hook(fill) for each in network.modules() if isinstance(each, kinds)]
    network.eval()(batch)
    for hook in hooks:
        hook.remove()
    network.train()
