"""What all training shares: its options, and the way to a model's ONNX file and back."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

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


def report(step: int, losses: list[Tensor]) -> None:
    """Prints the mean of each kind of loss, and empties the list."""
    print(f"Step {step}: losses", *(f"{loss:.4f}" for loss in torch.stack(losses).mean(0)), flush=True)
    losses.clear()


def export(network: nn.Module, path: Path, name: str, example: Tensor, free_axes: list[int]) -> None:
    torch.onnx.export(
        network.eval(),
        (example,),
        path,
        input_names=[name],
        dynamic_axes={name: {axis: f"{name}_{axis}" for axis in free_axes}},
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
