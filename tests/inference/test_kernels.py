import torch

from tests.inference.tiny import CPU
from vistdesk.inference.runtime.devices import pick_kernel
from vistdesk.inference.runtime.kernels import bounded


def test_this_cpus_product_is_close_and_no_row_depends_on_another():
    torch.manual_seed(0)
    rows, weight = torch.randn(4, 128) * torch.tensor([[1], [1e4], [1e-4], [0]]), torch.randn(24, 128)
    product, exact, (scaled, largest) = pick_kernel(CPU).product("", lambda: weight), rows @ weight.T, bounded(rows)
    assert ((product(scaled) * largest - exact).norm(dim=1) <= 0.03 * exact.norm(dim=1)).all()
    torch.testing.assert_close(product(scaled[:1]), product(scaled)[:1])
