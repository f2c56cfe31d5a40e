"""The networks' layers and what each is trained to get right."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.networks import Board, Face, Finder


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Mapper(nn.Module):
    """A small U-Net that gives maps at a quarter of the picture's size. Each width after the first halves it again."""

    def __init__(self, widths: tuple[int, ...], maps: int, prior: float, inputs: int = 12) -> None:
        super().__init__()
        first = widths[0]
        steps = list(pairwise(widths))
        self.stem = nn.Sequential(_conv(inputs, 16, kernel=2), _conv(16, first, 2), _conv(first, first))
        self.down = nn.ModuleList(
            nn.Sequential(_conv(fine, coarse, 2), _conv(coarse, coarse)) for fine, coarse in steps
        )
        self.narrow = nn.ModuleList(_conv(coarse, fine, kernel=1) for fine, coarse in steps[::-1])
        self.up = nn.ModuleList(_conv(fine, fine) for fine, _ in steps[::-1])
        self.head = nn.Conv2d(first, maps, 1)
        self.head.bias = nn.Parameter(torch.full((maps,), prior))

    def forward(self, pictures: Tensor) -> Tensor:
        levels = [self.stem(pictures)]
        for down in self.down:
            levels.append(down(levels[-1]))
        merged = levels.pop()
        for narrow, up in zip(self.narrow, self.up, strict=True):
            merged = up(functional.interpolate(narrow(merged), scale_factor=2.0) + levels.pop())
        maps: Tensor = self.head(merged)
        return maps


def board_network() -> nn.Module:
    network = Mapper((32, 64, 64), len(Board), -3.0, inputs=16)
    network.head.bias = nn.Parameter(torch.tensor([0.0 if each is Board.SIZE else -3.0 for each in Board]))
    return network


def finder_network() -> nn.Module:
    return Mapper((16, 32, 48, 64), len(Finder), 0.0)


def tray_network() -> nn.Module:
    return Mapper((16, 32, 32), 1, -3.0)


def face_network() -> nn.Module:
    return nn.Sequential(
        _conv(3, 16),
        _conv(16, 32, 2),
        _conv(32, 32),
        _conv(32, 64, 2),
        _conv(64, 64),
        _conv(64, 128, 2),
        _conv(128, 128),
        nn.AdaptiveAvgPool2d(1),
        nn.Conv2d(128, Face.LEAN_ERROR + 1, 1),
        nn.Flatten(),
    )


def _peak_losses(maps: Tensor, target: Tensor) -> Tensor:
    """Weighing each cell by how wrong it is keeps the empty majority from drowning the rest."""
    focus = (maps.sigmoid().detach() - target).abs() + 0.02
    return functional.binary_cross_entropy_with_logits(maps, target, reduction="none") * focus


def tray_loss(maps: Tensor, target: Tensor) -> Tensor:
    return 40 * _peak_losses(maps, target).mean()


def board_loss(maps: Tensor, target: Tensor) -> Tensor:
    worth = torch.tensor([2.5, 3.0, 1.5, 0.6])[:, None, None]
    peak_loss = (_peak_losses(maps[:, : Board.HAND], target[:, : Board.HAND]) * worth).mean()
    masks = slice(Board.HAND, Board.SIZE)
    cover_loss = functional.binary_cross_entropy_with_logits(maps[:, masks], target[:, masks])
    sized = target[:, Board.SIZE] != 0
    size_loss = ((maps[:, Board.SIZE] - target[:, Board.SIZE]).abs() * sized).sum() / (sized.sum() + 1)
    return 40 * peak_loss + 1.6 * cover_loss + 0.1 * size_loss


def finder_loss(maps: Tensor, target: Tensor) -> Tensor:
    field = target[:, :1]
    angle_loss = ((maps[:, 1:] - target[:, 1:]) ** 2 * field).mean()
    return functional.binary_cross_entropy_with_logits(maps[:, :1], field) + angle_loss


def face_loss(outputs: Tensor, target: Tensor) -> Tensor:
    """Photographed dice are boxed whole, so only their value is known."""
    label, drawn, due = target[:, 0].long(), target[:, 1], target[:, 2:]
    # A crop that is far off the face, or its size, need only say how far.
    centred = 1 - 0.7 * (due[:, :3].norm(dim=1) > 2) * (label != Face.NOTHING)
    class_loss = functional.cross_entropy(outputs[:, : Face.RIGHT], label, reduction="none") * centred
    lean_error = (outputs[:, Face.LEAN_RIGHT : Face.LEAN_ERROR].detach() - due[:, 3:]).norm(dim=1, keepdim=True)
    errors = functional.smooth_l1_loss(
        outputs[:, Face.RIGHT :], torch.hstack([due, lean_error]), reduction="none", beta=0.3
    )
    return torch.mean(class_loss + errors.sum(dim=1) * drawn / 3)
