"""The way from a network to its ONNX file, and back."""

from __future__ import annotations

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

KERNEL_LENGTH = 1.3
"""About what training leaves. It sets how far one step turns a kernel, and nothing else."""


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
