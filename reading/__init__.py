"""Bytes to pages of words. `media.FORMATS` says how each kind of file is known, read and drawn."""

import os

# Unless this is set before its import, ONNX Runtime writes a device ID and calls Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Workers run side by side, one to a core.
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
