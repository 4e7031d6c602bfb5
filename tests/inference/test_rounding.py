import pytest
import torch

from vistdesk.inference.runtime import rounding


def multiply(rows, weight):
    (a, a_steps), (b, b_steps) = rounding.rounded(rows), rounding.rounded(weight)
    return (a * a_steps) @ (b * b_steps).T


def test_an_outsized_value_costs_the_rest_of_its_row_little_precision():
    torch.manual_seed(0)
    rows, weight = torch.randn(5, 128), torch.randn(24, 128)
    rows[:, 3], weight[:, 3] = 200, 0
    exact = rows @ weight.T

    def error(turn):
        return float((multiply(turn(rows), turn(weight)) - exact).norm() / exact.norm())

    assert error(rounding.spread) < 0.25 < error(torch.clone)


@pytest.mark.parametrize("scale", [0, 1e-4, 1, 1e4])
def test_the_product_is_within_two_percent_at_any_scale(scale):
    torch.manual_seed(0)
    rows, weight = torch.randn(5, 128) * scale, torch.randn(24, 128)
    product = multiply(rounding.spread(rows), rounding.spread(weight))
    assert (product - rows @ weight.T).norm() <= 0.02 * (rows @ weight.T).norm()
