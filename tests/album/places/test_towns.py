import pytest

from tests.camera import ROME
from vistdesk.album.places.towns import town_at


@pytest.mark.parametrize(
    ("position", "town"),
    [
        (ROME, "Rome"),
        ((48.8867, 2.3431), "Paris"),  # in Montmartre
        ((-33.8568, 151.2153), "Sydney"),
        ((43.4677, 11.0432), "San Gimignano"),
        ((64.1420, -21.9266), "Reykjavík"),
        ((22.2006, 113.5461), "Macau"),
        ((42.3001, -83.0165), "Windsor"),
        ((48.5730, 7.8150), "Kehl"),
        ((40.7282, -74.0776), "Jersey City"),
        ((20.6774, -103.3475), "Guadalajara"),
        ((52.5350, 13.2000), "Berlin"),  # in Spandau
        ((52.3100, 4.9700), "Amsterdam"),  # in Zuidoost
        ((52.3010, 4.8630), "Amstelveen"),
        ((48.8040, 2.1300), "Versailles"),
        ((47.4990, 19.0780), "Budapest"),  # in Pest
        ((30.0, -40.0), None),
        ((-89.9, 179.9), None),
    ],
)
def test_a_position_is_named_as_a_visitor_would(position, town):
    assert town_at(position) == town
