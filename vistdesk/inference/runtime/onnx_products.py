"""Multiply by integer weights with ONNX Runtime, whose kernels serve x86 and ARM alike. Each matrix is a session."""

import os
from collections.abc import Callable, Mapping, Sequence

import torch

from vistdesk.inference.runtime.threads import CORES

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import. ONNX Runtime would report to its maker

import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper

Product = Callable[[torch.Tensor], torch.Tensor]
_CONTRIB = "com.microsoft"

onnxruntime.disable_telemetry_events()
onnxruntime.set_global_thread_pool_sizes(CORES, 1)  # or each of hundreds of sessions would have its own


def eight_bit_product(
    integers: torch.Tensor, steps: torch.Tensor, bias: torch.Tensor | None, reach: float, row_bits: int
) -> Product:
    """`integers` has a column for each output. Rows are rounded on a fixed scale, so that none depends on another."""
    zero = 2 ** (row_bits - 1)
    constants = {"step": torch.tensor(reach / (zero - 1)), "zero": torch.tensor(zero, dtype=torch.uint8)}
    constants |= {"steps": steps.flatten()} | ({} if bias is None else {"bias": bias})
    inputs = ["rounded", "weight", "step", "steps", "zero", "", "" if bias is None else "bias"]
    nodes = [
        helper.make_node("QuantizeLinear", ["rows", "step", "zero"], ["rounded"]),
        helper.make_node("MatMulIntegerToFloat", inputs, ["result"], domain=_CONTRIB),
    ]
    return _product(nodes, integers, constants)


def four_bit_product(pairs: torch.Tensor, steps: torch.Tensor, bias: torch.Tensor | None) -> Product:
    """`pairs` has a row for each output, and `steps` one for each block of it. Rows are rounded to eight bits."""
    outputs, width = len(pairs), 2 * pairs.shape[1]
    node = helper.make_node(
        "MatMulNBits",
        ["rows", "weight", "steps", "", "", "" if bias is None else "bias"],
        ["result"],
        domain=_CONTRIB,
        K=width,
        N=outputs,
        bits=4,
        block_size=width // steps.shape[1],
        accuracy_level=4,
    )
    constants = {"steps": steps} | ({} if bias is None else {"bias": bias})
    return _product([node], pairs.view(*steps.shape, -1), constants)


def attention(heads: int) -> Callable[[torch.Tensor], torch.Tensor]:
    """Of every token to every other in its sequence, from their queries, keys and values side by side."""
    nodes = [
        helper.make_node("Split", ["rows"], ["q", "k", "v"], axis=2, num_outputs=3),
        helper.make_node("MultiHeadAttention", ["q", "k", "v"], ["result"], domain=_CONTRIB, num_heads=heads),
    ]
    return _session(nodes, [], onnxruntime.SessionOptions())


def _product(nodes: Sequence[NodeProto], weight: torch.Tensor, constants: Mapping[str, torch.Tensor]) -> Product:
    """The weight is handed over beside the graph, since a session keeps the bytes of its graph for good."""
    array = weight.contiguous().numpy()
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    outside = TensorProto(name="weight", data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL)
    outside.external_data.add(key="location", value="weight")
    options, value = onnxruntime.SessionOptions(), onnxruntime.OrtValue.ortvalue_from_numpy(array)
    options.add_external_initializers(["weight"], [value])
    inside = [numpy_helper.from_array(tensor.numpy(), name) for name, tensor in constants.items()]
    return _session(nodes, [outside, *inside], options)


def _session(
    nodes: Sequence[NodeProto], tensors: Sequence[TensorProto], options: onnxruntime.SessionOptions
) -> Product:
    rows, result = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("rows", "result"))
    graph = helper.make_graph(nodes, "kernel", [rows], [result], tensors)
    model = helper.make_model(graph, ir_version=10, opset_imports=[*map(helper.make_opsetid, ("", _CONTRIB), (21, 1))])
    options.use_per_session_threads = options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return lambda rows: torch.from_numpy(session.run(["result"], {"rows": rows.numpy()})[0])
