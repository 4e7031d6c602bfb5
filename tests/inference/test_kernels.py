import torch

from vistdesk.inference.kernels import product_with


def test_this_cpus_product_is_close_and_no_row_depends_on_another():
    torch.manual_seed(0)
    rows, weight = torch.randn(4, 128) * torch.tensor([[1], [1e4], [1e-4], [0]]), torch.randn(24, 128)
    product, exact = product_with(weight, torch.device("cpu"), torch.float32), rows @ weight.T
    assert ((product(rows) - exact).norm(dim=1) <= 0.03 * exact.norm(dim=1)).all()
    torch.testing.assert_close(product(rows[:1]), product(rows)[:1])
