"""The PP-OCR networks that ship in RapidOCR's wheel, run directly on one thread."""

from enum import Enum, auto
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import onnxruntime


class Network(Enum):
    DETECTOR = auto()
    RECOGNISER = auto()
    QUICK_RECOGNISER = auto()
    FLIP_CLASSIFIER = auto()


_FILES = {
    Network.DETECTOR: "PP-OCRv6_det_small.onnx",
    Network.RECOGNISER: "PP-OCRv6_rec_small.onnx",
    Network.QUICK_RECOGNISER: "PP-OCRv6_rec_small.onnx",
    Network.FLIP_CLASSIFIER: "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
}


def run(network: Network, picture: np.ndarray) -> np.ndarray:
    """A network's output for one RGB picture. They were all trained on BGR from -1 to 1."""
    planes = picture.transpose(2, 0, 1)[None, ::-1].astype(np.float32, order="C")
    planes *= 2 / 255
    planes -= 1
    return _session(network).run(None, {"x": planes})[0][0]


@cache
def alphabet() -> list[str]:
    """The character of each of the recogniser's classes. The first is "no character"."""
    characters = _session(Network.RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ["", *characters.split("\n"), " "]


@cache
def _session(network: Network) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # A memory plan is kept for every shape of input, and hardly two inputs have the same.
    options.enable_mem_pattern = False
    _share_one_arena()
    options.add_session_config_entry("session.use_env_allocators", "1")
    path = Path(str(distribution("rapidocr").locate_file(f"rapidocr/models/{_FILES[network]}")))
    model: Path | bytes = path
    if network is Network.QUICK_RECOGNISER:
        from documents.reading.quick_recogniser import quicken

        model = quicken(path)
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


@cache
def _share_one_arena() -> None:
    """The networks run in turn, so they need not each keep working memory of their own."""
    kind = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", kind, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))
