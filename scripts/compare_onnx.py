"""Times the paper's BiLSTM in negscope and in ONNX Runtime, in one run and on one thread.

Both go from token ids to labels with int8 weights. Run it after `cargo build --release`:

    pip install -r scripts/requirements.txt
    python scripts/compare_onnx.py
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

NEGSCOPE = Path(__file__).parent.parent / "target" / "release" / "negscope"
VOCABULARY = 5000
LABELS = 3
ROUNDS = 5
SECONDS = 0.5


def float_network(inputs: int, hidden: int) -> onnx.ModelProto:
    rng = np.random.default_rng(1)
    shapes = {
        "table": (VOCABULARY, inputs),
        "input_weights": (2, 4 * hidden, inputs),
        "recurrent_weights": (2, 4 * hidden, hidden),
        "bias": (2, 8 * hidden),
        "output_weights": (2 * hidden, LABELS),
    }
    weights = [
        numpy_helper.from_array(rng.uniform(-0.1, 0.1, shape).astype(np.float32), name)
        for name, shape in shapes.items()
    ]
    weights.append(numpy_helper.from_array(np.array([-1, 2 * hidden], np.int64), "row_shape"))
    nodes = [
        helper.make_node("Gather", ["table", "ids"], ["vectors"]),
        helper.make_node(
            "LSTM",
            ["vectors", "input_weights", "recurrent_weights", "bias"],
            ["states"],
            direction="bidirectional",
            hidden_size=hidden,
        ),
        helper.make_node("Reshape", ["states", "row_shape"], ["rows"]),
        helper.make_node("MatMul", ["rows", "output_weights"], ["logits"]),
        helper.make_node("ArgMax", ["logits"], ["labels"], axis=1, keepdims=0),
    ]
    graph = helper.make_graph(
        nodes,
        "bilstm",
        [helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens", 1])],
        [helper.make_tensor_value_info("labels", TensorProto.INT64, ["tokens"])],
        weights,
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)


def int8_session(inputs: int, hidden: int, weights: QuantType) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "int8.onnx"
        network = float_network(inputs, hidden)
        quantize_dynamic(network, path, op_types_to_quantize=["LSTM"], weight_type=weights)
        if all(node.op_type != "DynamicQuantizeLSTM" for node in onnx.load(path).graph.node):
            raise SystemExit("ONNX Runtime did not quantize the LSTM")
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def time_onnx(session: onnxruntime.InferenceSession, tokens: int) -> float:
    """The median microseconds of a call. Bound buffers keep Python's share small."""
    binding = session.io_binding()
    binding.bind_cpu_input("ids", np.random.default_rng(2).integers(VOCABULARY, size=(tokens, 1)))
    binding.bind_output("labels")
    times: list[float] = []
    deadline = time.perf_counter() + SECONDS
    while (before := time.perf_counter()) < deadline:
        session.run_with_iobinding(binding)
        times.append(time.perf_counter() - before)
    return statistics.median(times) * 1e6


def time_negscope(size: str, tokens: int) -> tuple[float, str]:
    call = f"bench --bilstm {size} --tokens {tokens} --seconds {SECONDS} --format json"
    report = json.loads(subprocess.check_output([NEGSCOPE, *call.split()]))
    return report["p50_us"], report["kernel"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Times negscope beside ONNX Runtime.")
    parser.add_argument("--size", default="150x200", help="input and hidden size")
    parser.add_argument("--tokens", type=int, nargs="+", default=[5, 20, 100])
    arguments = parser.parse_args()
    inputs, hidden = map(int, arguments.size.split("x"))
    sessions = [int8_session(inputs, hidden, kind) for kind in (QuantType.QInt8, QuantType.QUInt8)]

    print(f"| Tokens | negscope, µs | ONNX Runtime {onnxruntime.__version__}, µs | Ratio |")
    print("|--:|--:|--:|--:|")
    for tokens in arguments.tokens:
        ours, theirs = [], []
        # Taking turns spreads the machine's moods over both. The peer gets its faster weight type.
        for _ in range(ROUNDS):
            microseconds, kernel = time_negscope(arguments.size, tokens)
            ours.append(microseconds)
            theirs.append(min(time_onnx(session, tokens) for session in sessions))
        our_time, their_time = statistics.median(ours), statistics.median(theirs)
        print(f"| {tokens} | {our_time:.1f} | {their_time:.1f} | {their_time / our_time:.2f} |")
    print(f"\nnegscope's kernel: {kernel}")


if __name__ == "__main__":
    main()
