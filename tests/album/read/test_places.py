import pytest

from tests.camera import ROME
from vistdesk.album.read.places import town_at


@pytest.mark.parametrize(
    ("position", "town"),
    [
        (ROME, "Rome"),
        ((48.8867, 2.3431), "Paris"),  # in Montmartre
        ((-33.8568, 151.2153), "Sydney"),
        ((43.4677, 11.0432), "San Gimignano"),
        ((64.1420, -21.9266), "Reykjavík"),
        ((30.0, -40.0), None),
        ((-89.9, 179.9), None),
    ],
)
def test_a_position_is_named_as_a_visitor_would(position, town):
    assert town_at(position) == town
