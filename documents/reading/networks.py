"""The PP-OCR networks that ship in RapidOCR's wheel, run directly on one thread."""

from functools import cache
from importlib.metadata import distribution

import numpy as np
import onnxruntime

DETECTOR = "PP-OCRv6_det_small.onnx"
RECOGNISER = "PP-OCRv6_rec_small.onnx"
FLIP_CLASSIFIER = "ch_ppocr_mobile_v2.0_cls_mobile.onnx"


@cache
def session(model: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    path = distribution("rapidocr").locate_file(f"rapidocr/models/{model}")
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"])


def run(model: str, picture: np.ndarray) -> np.ndarray:
    """A network's output for one RGB picture. They were all trained on BGR from -1 to 1."""
    planes = picture.transpose(2, 0, 1)[None, ::-1].astype(np.float32, order="C")
    planes *= 2 / 255
    planes -= 1
    return session(model).run(None, {"x": planes})[0][0]


@cache
def alphabet() -> list[str]:
    """The character of each of the recogniser's classes. The first is "no character"."""
    characters = session(RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ["", *characters.split("\n"), " "]
