"""A bundle's two networks, running in ONNX Runtime."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from PIL import Image

from napsi_core.findings import Plate
from napsi_core.vision.bundle import FINDER, SCORER, Bundle
from napsi_core.vision.finder import Candidate, find
from napsi_core.vision.pixels import as_batch, assumed_plate, scorer_view
from napsi_core.vision.scorer import Votes


class Networks:
    def __init__(self, bundle: Bundle, threads: int = 0) -> None:
        self._manifest = bundle.manifest
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_cpu_mem_arena = False  # It would hold on to 80 MB for no gain in speed.
        options.add_session_config_entry("session.set_denormal_as_zero", "1")  # They are slow, and as good as 0.
        # Idle threads that spin would take the cores from the other network, the drawing and other workers.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._finder, self._scorer = (
            onnxruntime.InferenceSession(bundle.checked(name), options, providers=["CPUExecutionProvider"])
            for name in (FINDER, SCORER)
        )

    def find(self, photo: Image.Image) -> list[Candidate]:
        return find(self._maps, photo, self._manifest.passes, self._manifest.thresholds.nail)

    def locate(self, picture: Image.Image) -> Plate:
        """The plate in a picture that is known to be one nail, tip up."""
        assumed = assumed_plate(picture)
        found = find(self._maps, picture, self._manifest.passes[1:], self._manifest.thresholds.nail)
        return next((each.plate.turned(0) for each in found if each.plate.size > assumed.size / 2), assumed)

    def vote(self, crops: Sequence[Image.Image]) -> list[Votes]:
        views = (scorer_view(crop, self._manifest.scorer_side, self._manifest.scorer_margin) for crop in crops)
        outputs = (self._scorer.run(None, {"pixels": as_batch([view])}) for view in views)
        return [Votes(quadrants[0], flags[0], maps[0]) for quadrants, flags, maps in outputs]

    def _maps(self, pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
        maps: NDArray[np.float32] = self._finder.run(None, {"pixels": pixels})[0]
        return maps
