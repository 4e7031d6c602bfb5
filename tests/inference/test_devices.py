import pytest
import torch

from vistdesk.inference.runtime.devices import pick_device, pick_dtype, pick_kernel, writers_kernel
from vistdesk.inference.runtime.kernels import Kernel
from vistdesk.system import hardware
from vistdesk.system.errors import VistdeskError


@pytest.fixture
def cards(monkeypatch):
    """Pretend that the `present` devices exist, and that only the `working` ones can compute."""
    ones = torch.ones

    def pretend(present, working):
        def make(*size, device):
            if device not in working:
                raise RuntimeError("no kernel image is available")
            return ones(*size)

        monkeypatch.setattr(torch.cuda, "is_available", lambda: "cuda" in present)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: "mps" in present)
        monkeypatch.setattr(torch, "ones", make)

    return pretend


@pytest.mark.parametrize(
    ("present", "working", "chosen"),
    [("cuda", "cuda", "cuda"), ("mps", "mps", "mps"), ("cuda", "", "cpu"), ("", "", "cpu")],
)
def test_auto_takes_the_first_device_that_works(cards, present, working, chosen):
    cards(present, working)
    assert pick_device("auto").type == chosen


def test_a_device_that_is_asked_for_must_work(cards):
    cards("cuda", "")
    with pytest.raises(VistdeskError, match="'cuda' cannot be used"):
        pick_device("cuda")


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_bfloat16_only_where_the_cpu_has_it(monkeypatch, native, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert pick_dtype(torch.device("cpu")) == dtype
    assert pick_dtype(torch.device("mps")) == torch.float32


@pytest.mark.parametrize(
    ("has", "bits"),
    [
        ({"architecture": "x86_64", "avx512_vnni": True}, 8),
        ({"architecture": "x86_64", "avx512_vnni": False}, 7),
        ({"architecture": "arm64"}, 8),
    ],
)
def test_the_kernel_follows_the_cpu(monkeypatch, has, bits):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: has)
    assert (pick_kernel(torch.device("cpu")).bits, pick_kernel(torch.device("mps")).bits) == (bits, 0)


@pytest.mark.parametrize(("major", "dtype"), [(8, torch.bfloat16), (7, torch.float16), (6, torch.float32)])
def test_half_precision_on_the_cards_that_are_fast_at_it(monkeypatch, major, dtype):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: major >= 8)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (major, 1))
    assert pick_kernel(torch.device("cuda")).dtype == dtype


@pytest.mark.parametrize(
    ("device", "dtype", "free", "memory", "wanted"),
    [
        ("cuda", torch.bfloat16, 11e9, 8e9, ("cuda", "bfloat16")),
        ("cuda", torch.bfloat16, 6e9, 16e9, ("cpu", "int8")),
        ("mps", torch.float32, 11e9, 16e9, ("cpu", "int8")),
        ("mps", torch.float32, 22e9, 32e9, ("mps", "float32")),
        ("cpu", torch.float32, 0, 8.6e9, ("cpu", "int4")),
    ],
)
def test_the_writer_goes_where_it_fits(monkeypatch, device, dtype, free, memory, wanted):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device: (free, 2 * free))
    monkeypatch.setattr(torch.mps, "recommended_max_memory", lambda: free)
    monkeypatch.setattr(hardware, "memory", lambda: memory)
    kernel = writers_kernel(Kernel(torch.device(device), dtype))
    assert (kernel.device.type, kernel.name) == wanted
