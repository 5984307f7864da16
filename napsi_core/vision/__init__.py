"""From photo bytes to nails and their scores."""

import os

# ONNX Runtime reads this once, as it is imported. Otherwise it keeps usage records in the home folder, to send them.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
