"""Rewrites the OCR networks into quicker forms.

Much of their work is pairs of 1×1 convolutions, which become 8-bit matrix products.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import onnx
import onnxruntime
from onnx import GraphProto, NodeProto, numpy_helper
from onnx.helper import make_node

CONTRIB = "com.microsoft"
# Processors without VNNI add pairs of products in 16 bits, which 8-bit weights would overflow.
LARGEST_WEIGHT = 63
# A narrower pair is too little work to repay converting its input.
FEWEST_CHANNELS = 96

Swaps = dict[str, list[NodeProto]]
"""What takes the place of each node, by the name of its output."""


class RecogniserParts(NamedTuple):
    """The recogniser without its last layer, and that layer: a column for each character."""

    network: bytes
    weights: np.ndarray
    biases: np.ndarray
    characters: list[str]


def quantize_detector(path: Path) -> bytes:
    model = _fused(path)
    return _rewritten(model, _integer_blocks(model.graph))


def prepare_recogniser(path: Path, *, quantized: bool) -> RecogniserParts:
    """It was exported for strips 48 pixels high, though it reads lower ones well."""
    model = _fused(path)
    graph = model.graph
    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    swaps = _integer_blocks(graph) if quantized else {}
    swaps |= {n.output[0]: _pool_any_height(n) for n in graph.node if n.op_type == "AveragePool"}

    maker = {node.output[0]: node for node in graph.node}
    softmax = maker[graph.output[0].name]
    bias = maker[softmax.input[0]]
    product = maker[bias.input[0]]
    turned = any(a.name == "transA" and a.i for a in product.attribute)
    order = [0, 2, 1] if turned else [0, 1, 2]
    graph.output[0].type.tensor_type.ClearField("shape")
    swaps[product.output[0]] = swaps[bias.output[0]] = []
    swaps[softmax.output[0]] = [
        make_node("Transpose", product.input[:1], softmax.output, perm=order)
    ]
    last_layer = _weights(graph, product), _weights(graph, bias)
    (listed,) = (entry.value for entry in model.metadata_props if entry.key == "character")
    return RecogniserParts(_rewritten(model, swaps), *last_layer, ["", *listed.split("\n"), " "])


def _rewritten(model: onnx.ModelProto, swaps: Swaps) -> bytes:
    graph = model.graph
    nodes = [new for old in graph.node for new in swaps.get(old.output[0], [old])]
    del graph.node[:], graph.value_info[:]
    graph.node.extend(nodes)
    used = {name for node in nodes for name in node.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in used:
            del graph.initializer[index]
    return model.SerializeToString()


def _weights(graph: GraphProto, node: NodeProto) -> np.ndarray:
    return numpy_helper.to_array(next(t for t in graph.initializer if t.name == node.input[1]))


def _integer_blocks(graph: GraphProto) -> Swaps:
    maker = {node.output[0]: node for node in graph.node}
    user = {name: node for node in graph.node for name in node.input}
    swaps: Swaps = {}
    for gelu in (node for node in graph.node if node.op_type == "Gelu"):
        first, second = maker[gelu.input[0]], user[gelu.output[0]]
        is_pair = first.op_type == second.op_type == "Conv"
        if is_pair and _weights(graph, first).shape[1] >= FEWEST_CHANNELS:
            swaps[first.output[0]] = swaps[gelu.output[0]] = []
            swaps[second.output[0]] = _integer_block(graph, first, second)
    return swaps


def _fused(path: Path) -> onnx.ModelProto:
    """The model once ONNX Runtime has folded its constants and joined its small steps."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    with TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(Path(folder) / "fused.onnx")
        onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


def _integer_block(graph: GraphProto, first: NodeProto, second: NodeProto) -> list[NodeProto]:
    rows, wide, active, narrow = (f"{second.output[0]}.{step}" for step in range(4))
    widening, narrowing = (_weights(graph, conv)[:, :, 0, 0].T for conv in (first, second))
    return [
        make_node("Transpose", [first.input[0]], [rows], perm=[0, 2, 3, 1]),
        _integer_product(graph, rows, widening, first.input[2], wide),
        make_node("Gelu", [wide], [active], domain=CONTRIB),
        _integer_product(graph, active, narrowing, second.input[2], narrow),
        make_node("Transpose", [narrow], second.output, perm=[0, 3, 1, 2]),
    ]


def _integer_product(
    graph: GraphProto, source: str, matrix: np.ndarray, bias: str, output: str
) -> NodeProto:
    scales = np.maximum(np.abs(matrix).max(axis=0) / LARGEST_WEIGHT, 1e-12)
    integers = np.rint(matrix / scales).astype(np.int8, order="C")
    graph.initializer.append(numpy_helper.from_array(integers, f"{output}.weights"))
    graph.initializer.append(numpy_helper.from_array(scales, f"{output}.scales"))
    inputs = [source, f"{output}.weights", f"{output}.scales", "", bias]
    return make_node("DynamicQuantizeMatMul", inputs, [output], domain=CONTRIB)


def _pool_any_height(pool: NodeProto) -> list[NodeProto]:
    row = f"{pool.output[0]}.row"
    return [
        make_node("ReduceMean", pool.input, [row], axes=[2]),
        make_node("AveragePool", [row], pool.output, kernel_shape=[1, 2], strides=[1, 2]),
    ]
