"""Run a chain of operations in ONNX Runtime, whose integer kernels serve x86 and ARM alike."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import torch

from vistdesk.inference.runtime.threads import CORES

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before the import. ONNX Runtime would report to its maker

import onnxruntime
from onnx import NodeProto, TensorProto, helper
from onnxruntime.capi.onnxruntime_pybind11_state import Fail

onnxruntime.disable_telemetry_events()
# Hundreds of sessions share one pool of threads and one arena. Without an arena, glibc's heap grows by a gigabyte.
with suppress(Fail):  # a program that uses vistdesk may have made its own
    onnxruntime.set_global_thread_pool_sizes(CORES, 1)
with suppress(RuntimeError):
    _kind = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR
    _memory = onnxruntime.OrtMemoryInfo("Cpu", _kind, 0, onnxruntime.OrtMemType.DEFAULT)
    onnxruntime.create_and_register_allocator(_memory, onnxruntime.OrtArenaCfg({}))

Product = Callable[[torch.Tensor], torch.Tensor]
GIVEN, CONTRIB = "given", "com.microsoft"
_LARGE = 4096
"""Values, from which a constant is handed over beside the graph. A session keeps its graph's bytes for good."""


class Chain:
    """From one tensor of floats to another. `last` names the newest result."""

    def __init__(self) -> None:
        self.last = GIVEN
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._large: dict[str, onnxruntime.OrtValue] = {}

    def then(self, operation: str, *more: torch.Tensor | str, **attributes: Any) -> str:
        """Apply it to the newest result, and to `more` constants or earlier results. "" leaves an input out."""
        inputs = [self.last, *(each if isinstance(each, str) else self._constant(each) for each in more)]
        self.last = f"result{len(self._nodes)}"
        self._nodes.append(helper.make_node(operation, inputs, [self.last], **attributes))
        return self.last

    def compiled(self) -> Product:
        given, last = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in (GIVEN, self.last))
        graph = helper.make_graph(self._nodes, "chain", [given], [last], self._constants)
        opsets = helper.make_opsetid("", 23), helper.make_opsetid(CONTRIB, 1)
        model = helper.make_model(graph, ir_version=11, opset_imports=opsets).SerializeToString()
        options = onnxruntime.SessionOptions()
        options.use_per_session_threads = options.enable_mem_pattern = False
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        if self._large:
            options.add_external_initializers([*self._large], [*self._large.values()])
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        return lambda rows: torch.from_numpy(session.run(None, {GIVEN: rows.numpy()})[0])

    def _constant(self, tensor: torch.Tensor) -> str:
        array, name = tensor.contiguous().numpy(), f"constant{len(self._constants)}"
        constant = TensorProto(name=name, data_type=helper.np_dtype_to_tensor_dtype(array.dtype), dims=array.shape)
        if array.size < _LARGE:
            constant.raw_data = array.tobytes()
        else:
            constant.data_location = TensorProto.EXTERNAL
            constant.external_data.add(key="location", value=name)
            self._large[name] = onnxruntime.OrtValue.ortvalue_from_numpy(array)
        self._constants.append(constant)
        return name
