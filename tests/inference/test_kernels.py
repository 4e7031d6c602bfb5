import os
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from tests.inference.tiny import CPU, FLOAT32, error
from vistdesk.inference.runtime.devices import pick_kernel
from vistdesk.inference.runtime.kernels import Norm
from vistdesk.inference.runtime.rounding import spread
from vistdesk.inference.runtime.threads import one_torch_thread


@pytest.mark.parametrize(("weight_bits", "tolerance"), [(8, 0.03), (4, 0.13)])
@pytest.mark.parametrize("width", [192, 256])
def test_this_cpus_product_is_close_and_no_row_depends_on_another(tmp_path, weight_bits, tolerance, width):
    torch.manual_seed(0)
    rows, weight = torch.randn(4, width) * torch.tensor([[1], [1e4], [1e-4], [0]]), torch.randn(96, width)
    weight[5] = 0
    kernel = replace(pick_kernel(CPU), weight_bits=weight_bits, cache=tmp_path)
    product, exact = kernel.linear("a", lambda: weight), rows @ weight.T
    assert ((product(rows) - exact).norm(dim=1) <= tolerance * exact.norm(dim=1)).all()
    torch.testing.assert_close(product(rows[:1]), product(rows)[:1], atol=1e-4, rtol=1e-4)
    from_the_cache = kernel.linear("a", lambda: pytest.fail("made again"), bias := torch.randn(96))
    torch.testing.assert_close(from_the_cache(rows), product(rows) + bias)


def test_a_huge_value_that_a_norm_damps_costs_the_others_no_precision():
    torch.manual_seed(0)
    rows, weight, gain = torch.randn(4, 128), torch.randn(96, 128), torch.full([128], 50.0)
    rows[:, 0], gain[0] = 500, 0.01
    norm = Norm(gain, torch.zeros(128), 1e-6)
    ours, exact = (kernel.linear("", lambda: weight, after=norm)(rows) for kernel in (pick_kernel(CPU), FLOAT32))
    assert error(ours, exact) < 0.06


def test_the_largest_rows_and_weights_do_not_overflow():
    rows = spread(torch.tensor([[1.0], [-1.0]]).repeat(1, 256))
    assert pick_kernel(CPU).linear("", lambda: rows)(rows).flatten().tolist() == pytest.approx([256, -256, -256, 256])


def test_both_attentions_agree():
    qkv = torch.randn(2, 9, 3 * 128, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(pick_kernel(CPU).attention(2, 128)(qkv), FLOAT32.attention(2, 128)(qkv))


def test_a_program_gets_its_torch_threads_back():
    before = torch.get_num_threads()
    with pytest.raises(ZeroDivisionError), one_torch_thread():
        1 / (torch.get_num_threads() - 1)
    assert torch.get_num_threads() == before


def test_telemetry_is_off_before_onnx_runtime_is_imported():
    program = """import os, sys
sys.addaudithook(lambda event, args: event == "import" and args[0] == "onnxruntime" and print(os.environ[NAME]))
NAME = "ORT_DISABLE_TELEMETRY"
import vistdesk.inference.runtime.kernels"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment).split() == [b"1"]


def test_a_program_may_have_made_onnx_runtimes_pool_itself():
    program = """import onnxruntime, torch
onnxruntime.set_global_thread_pool_sizes(1, 1)
from vistdesk.inference.runtime.kernels import Kernel
print(round(Kernel(torch.device("cpu"), bits=7).linear("", lambda: torch.ones(1, 64))(torch.ones(1, 64)).item()))"""
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    assert subprocess.check_output([sys.executable, "-c", program], env=environment).split() == [b"64"]
