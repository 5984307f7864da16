"""A bundle's networks, running in ONNX Runtime.

Each run has one thread, and runs go side by side. Threads that share a run this small mostly wait for each other.
"""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

from napsi_core.findings import Plate
from napsi_core.vision.bundle import FINDER, Bundle, Pass
from napsi_core.vision.finder import Candidate, at_each_size, merge, sight
from napsi_core.vision.pixels import as_batch, assumed_plate, scorer_view
from napsi_core.vision.scorer import Votes
from napsi_core.vision.threads import thread_pool


class Networks:
    def __init__(self, bundle: Bundle, threads: int = 0) -> None:
        self._manifest = bundle.manifest
        self._finder = _session(bundle.checked(FINDER), own_arena=False)
        self._scorers = [_session(bundle.checked(name), own_arena=True) for name in bundle.scorer_files]
        self.threads = thread_pool(threads)

    def find(self, photo: Image.Image) -> list[Candidate]:
        """The likely nails, most confident first, in the photo's pixels."""
        return self._find(photo, self._manifest.passes)

    def locate(self, picture: Image.Image) -> Plate:
        """The plate in a picture that is known to be one nail, tip up."""
        assumed = assumed_plate(picture)
        found = self._find(picture, self._manifest.passes[1:])
        return next((each.plate.turned(0) for each in found if each.plate.size > assumed.size / 2), assumed)

    def vote(self, crops: Sequence[Image.Image]) -> list[Votes]:
        inputs = list(self.threads.map(self._scorer_input, crops))
        runs = [self.threads.map(partial(scorer.run, None), inputs) for scorer in self._scorers]
        return [Votes.joined(Votes(*(output[0] for output in run)) for run in nail) for nail in zip(*runs, strict=True)]

    def _find(self, photo: Image.Image, passes: Sequence[Pass]) -> list[Candidate]:
        one_pass = partial(sight, self._maps, self._manifest.thresholds.nail, max(photo.size))
        return merge(chain.from_iterable(self.threads.map(one_pass, passes, at_each_size(photo, passes))))

    def _maps(self, pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
        maps: NDArray[np.float32] = self._finder.run(None, {"pixels": pixels})[0]
        return maps

    def _scorer_input(self, crop: Image.Image) -> dict[str, NDArray[np.uint8]]:
        return {"pixels": as_batch([scorer_view(crop, self._manifest.scorer_side, self._manifest.scorer_margin)])}


def _session(file: Path, *, own_arena: bool) -> onnxruntime.InferenceSession:
    """An arena speeds up many small steps, but the finder's would keep 40 MB that decoding can use between runs."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = own_arena
    options.add_session_config_entry("session.set_denormal_as_zero", "1")  # They are slow, and as good as 0.
    slower_fused = ["SkipLayerNormFusion"]
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"], disabled_optimizers=slower_fused)
