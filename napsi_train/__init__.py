"""Data, networks, training, export and evaluation. Needs the `train` extra."""

import napsi_core.vision  # noqa: F401 - turns ONNX Runtime's telemetry off before any module here imports it
