"""The focus network: how far a nail's crop is blurred, learnt from sharp nails that were blurred by known amounts.

A plain ratio of fine to coarse contrast takes a dim room's noise for detail, and a smooth nail for a blurred one.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.random import Generator
from PIL import Image, ImageFilter
from torch import Tensor, nn
from torch.nn import functional

from napsi_core.clinical.findings import Plate
from napsi_core.vision.pixels import crop_reach, cut_crop, scaled_size, scorer_view
from napsi_train import augment
from napsi_train.labelled import Photo
from napsi_train.loop import Batch, Trainable
from napsi_train.scorer_net import MARGIN, SIDE

SOURCE_WIDTHS = 75, 150  # Narrower nails aren't known to be sharp, and wider ones are shrunk to this.
OWN_BLUR = 0.004  # Of a sharp photo, in nail widths,
PIXEL_BLUR = 0.5  # and that which its pixels add.
TYPICAL_BLUR = 0.012


class FocusNet(Trainable):
    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for inputs, outputs, kernel in ((1, 16, 5), (16, 24, 3), (24, 32, 3), (32, 48, 3)):
            layers += [nn.Conv2d(inputs, outputs, kernel, 2, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]
        # The mean of seven neighbours. As matrices it takes ONNX Runtime a fraction of the time that pooling does.
        near = torch.ones(SIDE, SIDE).tril(3).triu(-3)
        self.smoothing = nn.Buffer(near / near.sum(1, keepdim=True), persistent=False)
        self.features = nn.Sequential(*layers)
        self.head = nn.Sequential(nn.Linear(2 * 48, 48), nn.ReLU(), nn.Linear(48, 1))

    def forward(self, pixels: Tensor) -> Tensor:
        grey = pixels.float().permute(0, 3, 1, 2).mean(1, keepdim=True)
        detail = grey - self.smoothing @ grey @ self.smoothing.T
        # Squashed, so that a glint, a caption or the photo's edge counts no more than a faint line of the skin.
        cells = self.features((detail / (detail.abs().mean((2, 3), keepdim=True) + 0.3) / 3).tanh()).flatten(2)
        blur: Tensor = TYPICAL_BLUR * self.head(torch.cat([cells.mean(2), cells.amax(2) / 3], 1))[:, 0].exp()
        return blur

    def learning_rates(self) -> list[tuple[nn.Module, float]]:
        return [(self, 1.0)]

    def loss(self, batch: Batch) -> Tensor:
        return functional.smooth_l1_loss(self(batch["pixels"]).log(), batch["blur"].log(), beta=0.1)


@dataclass(frozen=True)
class Patch:
    """The part of a photo round one nail. Unlike a crop it has no padding, which no blur may reach."""

    picture: Image.Image
    plate: Plate

    def scaled(self, factor: float) -> "Patch":
        return Patch(self.picture.resize(scaled_size(self.picture, factor)), self.plate.scaled(factor))

    def crispness(self) -> float:
        grey = self.picture.crop(tuple(map(round, self.plate.box))).convert("L")  # type: ignore[arg-type]
        soft = [
            np.asarray(grey.filter(ImageFilter.GaussianBlur(self.plate.width * s)), float) for s in (0.005, 0.01, 0.04)
        ]
        return float(np.abs(soft[0] - soft[1]).mean() / (np.abs(soft[1] - soft[2]).mean() + 0.1))


def sharp_patches(photos: list[Photo]) -> list[Patch]:
    """The crisper half of each source's wide nails."""
    by_source = defaultdict(list)
    for photo in photos:
        plates = [nail.plate for nail in photo.nails if nail.plate and nail.pointed and nail.readable]
        if wide := [plate for plate in plates if plate.width >= SOURCE_WIDTHS[0]]:
            image = photo.open()
            for plate in wide:
                left, top, _, _ = box = crop_reach(plate.widened(0.85), image.size)
                patch = Patch(image.crop(box), replace(plate, x=plate.x - left, y=plate.y - top))
                by_source[photo.source].append(patch.scaled(min(1, SOURCE_WIDTHS[1] / plate.width)))
    ranked = (sorted(patches, key=Patch.crispness) for patches in by_source.values())
    return [patch for patches in ranked for patch in patches[len(patches) // 2 :]]


def focus_view(patches: list[Patch], rng: Generator) -> dict[str, np.ndarray]:
    patch = patches[rng.integers(len(patches))]
    picture = augment.relight(patch.picture, rng)
    added = augment.log_uniform(rng, 0.005, 0.035 if rng.random() < 0.75 else 0.09) * (rng.random() < 0.8)
    patch = Patch(augment.blur(picture, added * patch.plate.width, rng) if added else picture, patch.plate)
    if rng.random() < 0.5:
        patch = patch.scaled(min(1, augment.log_uniform(rng, 40, 130) / patch.plate.width))
    picture = augment.write_over(patch.picture, rng) if rng.random() < 0.05 else patch.picture
    plate = patch.plate.turned(patch.plate.tip_deg + rng.normal(0, 10)).widened(np.exp(rng.normal(0, 0.04)))
    view = np.asarray(scorer_view(cut_crop(augment.degrade(picture, rng), plate), SIDE, MARGIN))
    blur = math.hypot(added, OWN_BLUR, PIXEL_BLUR / plate.width)
    return {"pixels": view[:, :: 1 - 2 * rng.integers(2)].copy(), "blur": np.array(blur, np.float32)}
