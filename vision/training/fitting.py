"""The training loop, with checkpoints and export to ONNX."""

import copy
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from onnx import numpy_helper
from torch import Tensor, nn

from vision.geometry import Array
from vision.networks import as_input

CHECKPOINT_STEPS = 500
PEAK_RATE = 4e-3
WARM_UP_STEPS = 100
TRAINED_WEIGHT = 0.17
"""About the size that weights settle at under this rate and decay."""


def _export(network: nn.Module, example: Tensor, path: Path) -> None:
    draft = path.with_suffix(".tmp")
    axes = {"pictures": {0: "count", 2: "height", 3: "width"}}
    torch.onnx.export(
        copy.deepcopy(network).eval(),
        (example,),
        draft,
        input_names=["pictures"],
        dynamic_axes=axes,
        opset_version=13,
        dynamo=False,
    )
    draft.replace(path)


def adopt(network: nn.Module, model: Path, pictures: Array) -> None:
    """Takes over an exported network's weights. Export folds each batch norm away, so the pictures measure it anew."""
    graph = onnx.load(model).graph
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in graph.initializer}
    folded = iter([stored[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv")
    bias, gain = Tensor(), Tensor()

    def take(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        nonlocal bias, gain
        if isinstance(layer, nn.Conv2d):
            weight, bias = next(folded)
            gain = weight.square().mean(dim=(1, 2, 3)).sqrt() / TRAINED_WEIGHT + 1e-6
            if layer.bias is None:
                layer.weight.copy_(weight / gain[:, None, None, None])
            else:
                layer.weight.copy_(weight)
                layer.bias.copy_(bias)
        elif isinstance(layer, nn.BatchNorm2d):
            variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
            layer.weight.copy_(gain * (variance + layer.eps).sqrt())
            layer.bias.copy_(gain * mean + bias)

    hooks = [layer.register_forward_pre_hook(take) for layer in network.modules()]
    with torch.no_grad():
        network(torch.from_numpy(as_input(model.stem, pictures)))
    for hook in hooks:
        hook.remove()


def fit(
    network: nn.Module,
    batch: Callable[[Generator], tuple[Array, Array]],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    *,
    steps: int,
    rate: float,
    seed: int,
    checkpoint: Path,
    model: Path,
    go_on: bool,
) -> None:
    """Starts from the checkpoint if there is one, else with `go_on` from the model.

    The rate holds for the first half and then falls to nothing.
    """
    if go_on and not checkpoint.exists():
        adopt(network, model, np.concatenate([batch(np.random.default_rng([seed, 0, n]))[0] for n in range(6)]))
    network = network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, betas=(0.9, 0.98), fused=True)
    done, total, started = 0, 0.0, time.monotonic()
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for step in range(done + 1, steps + 1):
        optimiser.param_groups[0]["lr"] = rate * min(step / WARM_UP_STEPS, 1, 2 * (1 - step / steps))
        pictures, target = batch(np.random.default_rng([seed, step]))
        inputs = torch.from_numpy(as_input(model.stem, pictures)).contiguous(memory_format=torch.channels_last)
        loss = loss_of(network(inputs), torch.from_numpy(target))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        total += loss.item()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save((step, network.state_dict(), optimiser.state_dict()), checkpoint)
            _export(network, inputs[:1], model)
            print(
                f"{model.stem} {step}/{steps} loss {total / (step - done):.4f} {time.monotonic() - started:.0f} s",
                flush=True,
            )
            done, total = step, 0.0
