"""The training loop, with checkpoints and export to ONNX."""

import copy
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from vision.geometry import Array

CHECKPOINT_STEPS = 500
PEAK_RATE, DECAY = 5e-3, 0.03
WARM_UP_STEPS = 100
FALLING = 0.7
"""The share of the steps, at the end, over which the learning rate falls to nothing."""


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


def _as_matrix(kernels: Tensor) -> Tensor:
    """A row for each output channel. It shares the memory of kernels that are stored channels last."""
    return kernels.permute(0, 2, 3, 1).reshape(len(kernels), -1)


def fit(
    network: nn.Module,
    batch: Callable[[Generator], tuple[Array, Array]],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    *,
    steps: int,
    seed: int,
    work: Path,
    model: Path,
    until: int | None = None,
) -> None:
    """Goes on from the checkpoint in `work`, if any, to the last step or `until`.

    Muon moves the inner layers' kernels, and AdamW the rest.
    """
    network = network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    kernels = [layer.weight for layer in network.modules() if isinstance(layer, nn.Conv2d)][1:-1]
    matrices = [_as_matrix(each.data) for each in kernels]
    rest = [each for each in network.parameters() if not any(each is kernel for kernel in kernels)]
    optimisers: tuple[torch.optim.Optimizer, ...] = (
        torch.optim.Muon(matrices, weight_decay=DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, weight_decay=DECAY, betas=(0.9, 0.98), fused=True),
    )
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *optimisers]
    checkpoint, done, total, started = work / f"{model.stem}.pt", 0, 0.0, time.monotonic()
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in range(done + 1, (until or steps) + 1):
        inputs, target = map(torch.from_numpy, batch(np.random.default_rng([seed, step])))
        with torch.autocast("cpu", torch.bfloat16):
            outputs = network(inputs)
        loss = loss_of(outputs.float(), target)
        network.zero_grad()
        torch.autograd.backward(loss)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = None if kernel.grad is None else _as_matrix(kernel.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = PEAK_RATE * min(step / WARM_UP_STEPS, 1, (1 - step / steps) / FALLING)
            optimiser.step()
        total += loss.item()
        if step % CHECKPOINT_STEPS == 0 or step == (until or steps):
            torch.save((step, *(part.state_dict() for part in parts)), checkpoint)
            _export(network, inputs[:1], model)
            seconds = time.monotonic() - started
            print(f"{model.stem} {step}/{steps} loss {total / (step - done):.4f} {seconds:.0f} s", flush=True)
            done, total = step, 0.0
