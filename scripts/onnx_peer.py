"""negscope's networks in ONNX Runtime, with int8 weights, from token ids to labels."""

import copy
import logging
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

VERSION = onnxruntime.__version__
VOCABULARY = 5000
LABELS = 3
WINDOW = 9 + 1 + 15

# The quantizer advises a pre-processing step that does nothing for these graphs.
logging.disable(logging.WARNING)


class Graph:
    """Builds a chain of nodes with random weights. Ids come in as [tokens, batch]."""

    def __init__(self, width: int) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.add("Gather", [self.weights(VOCABULARY, width), "ids"])

    @property
    def last(self) -> str:
        return f"value{len(self.nodes)}"

    def constant(self, array: object) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def weights(self, *shape: int) -> str:
        return self.constant(np.random.default_rng(1).uniform(-0.1, 0.1, shape).astype(np.float32))

    def add(self, kind: str, inputs: list[str], **attributes: object) -> None:
        output = f"value{len(self.nodes) + 1}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))

    def then(self, kind: str, *inputs: str, **attributes: object) -> None:
        self.add(kind, [self.last, *inputs], **attributes)

    def reshape(self, *shape: int) -> None:
        self.then("Reshape", self.constant(np.array(shape, np.int64)))

    def sessions(self, width: int) -> list[Any]:
        """Ends the chain with labels, and gives a session for each way to quantize it."""
        self.then("MatMul", self.weights(width, LABELS), name="output")
        self.then("ArgMax", axis=-1, keepdims=0)
        graph = helper.make_graph(
            self.nodes,
            "tagger",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens", "batch"])],
            [helper.make_tensor_value_info(self.last, TensorProto.INT64, None)],
            self.constants,
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        sessions = []
        for weights in (QuantType.QInt8, QuantType.QUInt8):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "int8.onnx"
                quantize_dynamic(
                    copy.deepcopy(model),
                    path,
                    op_types_to_quantize=["LSTM", "MatMul"],
                    nodes_to_exclude=["output"],
                    weight_type=weights,
                )
                sessions.append(onnxruntime.InferenceSession(path, options))
        return sessions


def bilstm(width: int, units: int, layers: int = 1) -> list[Any]:
    graph = Graph(width)
    for _ in range(layers):
        shapes = [(2, 4 * units, width), (2, 4 * units, units), (2, 8 * units)]
        weights = (graph.weights(*shape) for shape in shapes)
        graph.then("LSTM", *weights, direction="bidirectional", hidden_size=units)
        graph.then("Transpose", perm=[0, 2, 1, 3])
        width = 2 * units
        graph.reshape(0, 0, width)
    return graph.sessions(width)


def feed_forward(width: int, units: int) -> list[Any]:
    """The caller gives each token's window as the batch, so the peer pays nothing to build it."""
    graph = Graph(width)
    graph.reshape(0, WINDOW * width)
    graph.then("MatMul", graph.weights(WINDOW * width, units))
    graph.then("Tanh")
    return graph.sessions(units)


def microseconds(sessions: list[Any], shapes: list[tuple[int, int]], seconds: float) -> float:
    """The median time of one call for each of `shapes`, in the faster of the sessions."""
    medians = []
    for session in sessions:
        # Bound buffers keep Python's share small.
        bindings = [session.io_binding() for _ in shapes]
        for binding, shape in zip(bindings, shapes, strict=True):
            binding.bind_cpu_input("ids", np.random.default_rng(2).integers(VOCABULARY, size=shape))
            binding.bind_output(session.get_outputs()[0].name)
        times: list[float] = []
        deadline = time.perf_counter() + seconds
        while (before := time.perf_counter()) < deadline or len(times) < 2:
            for binding in bindings:
                session.run_with_iobinding(binding)
            times.append(time.perf_counter() - before)
        medians.append(statistics.median(times))
    return min(medians) * 1e6
