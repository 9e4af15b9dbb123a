"""The PP-OCR networks that ship in RapidOCR's wheel, run directly on one thread."""

import math
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from unicodedata import east_asian_width

import numpy as np
import onnxruntime

from reading.ocr.quantization import prepare_recogniser, quantize_detector

BLANK, SPACE, FIRST_PRINTED = range(3)
# Scores are logarithms. This far behind the best guess, another still counts.
RIVAL = math.log(100)
# The best score at a step is usually 20 to 30. At a Chinese or Japanese character, the best of
# all the other characters is under 12 nine times in ten, and under this 99 times in 100.
CLEAR_SCORE = 17


def text_chances(picture: np.ndarray) -> np.ndarray:
    """For each pixel, the chance that it lies in the core of a line of text."""
    return _run(_detector(), picture)[0]


def flip_chance(strip: np.ndarray) -> float:
    """The chance that a strip of 192 × 48 pixels is upside down."""
    return _run(_flip_classifier(), strip)[1]


class Recogniser:
    """Nine in ten of its characters are Chinese or Japanese, and are scored only where needed."""

    def __init__(self, *, quantized: bool = True) -> None:
        model = _model("PP-OCRv6_rec_small.onnx")
        network, weights, biases, characters = prepare_recogniser(model, quantized=quantized)
        self._session = _session(network)
        wide = [bool(each) and east_asian_width(each[0]) == "W" for each in characters]
        order = [0, len(characters) - 1, *sorted(range(1, len(wide) - 1), key=wide.__getitem__)]
        self.alphabet = [characters[index] for index in order]
        self._weights, self._biases = weights.T[order], biases[order]
        self._narrow = wide.count(False)

    def scores(self, strip: np.ndarray) -> np.ndarray:
        """A row for each step along the strip, and a column for so many of `alphabet`."""
        steps = _run(self._session, strip)
        narrow = self._score(steps, slice(self._narrow))
        best = narrow.max(axis=1)
        wide = slice(self._narrow, None)
        weak = np.flatnonzero(best < CLEAR_SCORE)
        if any(self._score(steps[step], wide).max() > best[step] - RIVAL for step in weak):
            return np.hstack([narrow, self._score(steps, wide)])
        return narrow

    def _score(self, steps: np.ndarray, characters: slice) -> np.ndarray:
        return steps @ self._weights[characters].T + self._biases[characters]


recogniser = cache(Recogniser)


def _run(session: onnxruntime.InferenceSession, picture: np.ndarray) -> np.ndarray:
    """A network's output for one RGB picture. They were all trained on BGR from -1 to 1."""
    planes = picture.transpose(2, 0, 1)[None, ::-1].astype(np.float32, order="C")
    planes *= 2 / 255
    planes -= 1
    return session.run(None, {"x": planes})[0][0]


def _model(name: str) -> Path:
    return Path(str(distribution("rapidocr").locate_file(f"rapidocr/models/{name}")))


@cache
def _detector() -> onnxruntime.InferenceSession:
    return _session(quantize_detector(_model("PP-OCRv6_det_small.onnx")))


@cache
def _flip_classifier() -> onnxruntime.InferenceSession:
    return _session(_model("ch_ppocr_mobile_v2.0_cls_mobile.onnx"))


def _session(model: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # A memory plan is kept for every shape of input, and hardly two inputs have the same.
    options.enable_mem_pattern = False
    _share_one_arena()
    options.add_session_config_entry("session.use_env_allocators", "1")
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


@cache
def _share_one_arena() -> None:
    """The networks run in turn, so they need not each keep working memory of their own."""
    kind = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    memory = onnxruntime.OrtMemoryInfo("Cpu", kind, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))
