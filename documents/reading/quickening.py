"""Rewrites the recogniser into a form that takes about half the time.

Nearly all of its work is pairs of 1×1 convolutions, which become 8-bit matrix products. It was
also exported for strips 48 pixels high, though it reads lower ones well.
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


class Quickened(NamedTuple):
    """The network without its last layer, and that layer: a column for each character."""

    network: bytes
    weights: np.ndarray
    biases: np.ndarray
    characters: list[str]


def quicken(path: Path) -> Quickened:
    model = _fused(path)
    graph = model.graph
    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    del graph.value_info[:]
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    maker = {node.output[0]: node for node in graph.node}
    user = {name: node for node in graph.node for name in node.input}

    softmax = maker[graph.output[0].name]
    bias = maker[softmax.input[0]]
    product = maker[bias.input[0]]
    turned = any(a.name == "transA" and a.i for a in product.attribute)
    order = [0, 2, 1] if turned else [0, 1, 2]
    graph.output[0].type.tensor_type.ClearField("shape")
    swaps: dict[str, list[NodeProto]] = {
        product.output[0]: [],
        bias.output[0]: [],
        softmax.output[0]: [make_node("Transpose", product.input[:1], softmax.output, perm=order)],
    }
    for node in graph.node:
        output = node.output[0]
        if node.op_type == "Gelu":
            first, second = maker[node.input[0]], user[output]
            if first.op_type == second.op_type == "Conv":
                swaps[first.output[0]] = swaps[output] = []
                swaps[second.output[0]] = _integer_block(graph, weights, first, second)
        elif node.op_type == "AveragePool":
            swaps[output] = _pool_any_height(node)
    _replace_nodes(graph, [new for old in graph.node for new in swaps.get(old.output[0], [old])])
    (listed,) = (entry.value for entry in model.metadata_props if entry.key == "character")
    last_layer = weights[product.input[1]], weights[bias.input[1]]
    return Quickened(model.SerializeToString(), *last_layer, ["", *listed.split("\n"), " "])


def _replace_nodes(graph: GraphProto, nodes: list[NodeProto]) -> None:
    del graph.node[:]
    graph.node.extend(nodes)
    used = {name for node in nodes for name in node.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in used:
            del graph.initializer[index]


def _fused(path: Path) -> onnx.ModelProto:
    """The model once ONNX Runtime has folded its constants and joined its small steps."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    with TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(Path(folder) / "fused.onnx")
        onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


def _integer_block(
    graph: GraphProto, weights: dict[str, np.ndarray], first: NodeProto, second: NodeProto
) -> list[NodeProto]:
    rows, wide, active, narrow = (f"{second.output[0]}.{step}" for step in range(4))
    widening, narrowing = (weights[conv.input[1]][:, :, 0, 0].T for conv in (first, second))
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
