"""From bytes to annotated JPEG, against the published design and against one ViT-B pass, on the same photos."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import timm
import torch

from benchmarks.service import Figures
from napsi_core.report.annotated import annotate_assessment
from napsi_core.vision.assessor import Assessor
from napsi_core.vision.decode import decode
from napsi_core.vision.pixels import as_batch, scorer_view
from napsi_core.vision.scorer import MEMBERS
from napsi_train.paper import CLASSIFIER_SIDE, Detector, Pair
from napsi_train.scorer_net import MARGIN

NAILS = 5


def against_baselines(hands: Sequence[bytes], large: Sequence[bytes]) -> Figures:
    """`hands` are 1280 px photos of five nails; `large` are 12-megapixel ones."""
    assessor = Assessor()

    def ours(photo: bytes) -> None:
        annotate_assessment(assessor.assess(photo))

    small_s = median(_seconds(partial(ours, photo), rounds=5) for photo in hands)
    large_s = median(_seconds(partial(ours, photo), rounds=9) for photo in large)
    published_s, vit_s = _published_seconds(assessor, hands[0]), _vit_seconds()
    return {
        "ours_1280_px_s": small_s,
        "ours_12_mp_s": large_s,
        "12_mp_over_1280_px": large_s / small_s,
        "published_s": published_s,
        "vit_b_s": vit_s,
        "times_published": published_s / small_s,
        "times_vit_b": vit_s / small_s,
    }


def from_cold(photo: bytes) -> Figures:
    """A new process each time, with the files in the system's cache."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "hand.jpg").write_bytes(photo)

        def napsi(*arguments: str) -> float:
            command = [Path(sys.executable).with_name("napsi"), *arguments]
            return _seconds(lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True), rounds=7)

        return {"help_s": napsi("--help"), "score_s": napsi("score", "hand.jpg", "--out", "out")}


@torch.inference_mode()
def _published_seconds(assessor: Assessor, photo: bytes) -> float:
    """Weights don't change the cost, so they are random, one pair stands for all ten, and the crops are ours.

    It is spared cutting crops and drawing a picture, and gets its five nails as one batch.
    """
    detector, pair = Detector(pretrained=False).eval(), Pair(pretrained=False).eval()
    detector.ssd.score_thresh = 1  # Random weights would flood the box filter, which trained ones don't.
    views = [scorer_view(nail.crop, CLASSIFIER_SIDE, MARGIN) for nail in assessor.assess(photo).nails]
    assert len(views) == NAILS, "The first photo must show five nails."
    pixels = pair.normalise(torch.tensor(as_batch(views)))

    def assess() -> None:
        detector.find(decode(photo).image)
        for network in (pair.matrix, pair.bed) * MEMBERS:
            network(pixels)

    return _seconds(assess, rounds=3)


@torch.inference_mode()
def _vit_seconds() -> float:
    vit = timm.create_model("vit_base_patch16_224").eval()
    return _seconds(partial(vit, torch.rand(NAILS, 3, 224, 224)), rounds=5)


def _seconds(action: Callable[[], object], rounds: int) -> float:
    """The median, after one call to warm up."""
    times = []
    for _ in range(rounds + 1):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return median(times[1:])
