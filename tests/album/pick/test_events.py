from datetime import date, datetime, timedelta

from tests.camera import FLORENCE, ROME, make_roll
from vistdesk.album.gathering import Album, gather
from vistdesk.album.photo import Photo
from vistdesk.album.pick.events import events_in, is_a_roll


def found(*runs):
    """Each run is a day of March, an hour, a number of photos and a position."""
    times = sorted(
        (
            (datetime(2024, 3, 1, hour) + timedelta(days=day - 1, minutes=5 * i), at)
            for day, hour, n, at in runs
            for i in range(n)
        ),
        key=lambda pair: pair[0],
    )
    album = Album(tuple(Photo(str(i), f"/roll/{i}.jpg", 4, 3, *pair) for i, pair in enumerate(times)), (), {})
    return [(event.first.day, event.last.day, len(event.photos), event.occasion) for event in events_in(album)]


HOME = [(day, 12, 1, ROME) for day in (1, 15, 29, 36, 43, 50)]


def test_a_roll(tmp_path):
    events = events_in(gather([make_roll(tmp_path)]))
    assert [(event.first, event.last, len(event.photos), event.place, event.occasion) for event in events] == [
        (date(2024, 9, 7), date(2024, 9, 8), 14, "Florence and Siena", "weekend away"),
        (date(2024, 10, 12), date(2024, 10, 12), 7, "Rome", "birthday"),
        (date(2024, 12, 25), date(2024, 12, 25), 7, "", "Christmas"),
    ]
    assert events[0].cover.path.endswith("IMG_0027.jpg")
    assert is_a_roll(events)
    assert not is_a_roll(events[:1])


def test_a_trip_outlasts_a_quiet_day_and_a_camera_without_gps():
    away = [(4, 10, 6, FLORENCE), (6, 10, 1, FLORENCE), (7, 10, 2, None), (9, 10, 3, FLORENCE)]
    assert found(*HOME, *away) == [(4, 9, 12, "trip")]


def test_a_night_at_home_parts_two_day_trips():
    days = [(5, 10, 6, FLORENCE), (5, 22, 1, ROME), (6, 10, 6, FLORENCE)]
    assert found(*HOME, *days) == [(5, 5, 6, "day trip"), (6, 6, 6, "day trip")]


def test_an_evening_runs_past_midnight():
    assert found(*HOME, (8, 23, 20, ROME)) == [(8, 8, 20, "evening out")]


def test_without_positions_busy_days_in_a_row_are_a_trip():
    assert found((4, 10, 8, None), (5, 10, 9, None), (6, 10, 1, None), (20, 10, 8, None)) == [
        (4, 5, 17, "trip"),
        (20, 20, 8, "day out"),
    ]


def test_a_keen_photographers_ordinary_days_are_no_events():
    assert found(*[(day, 10, 30 if day == 9 else 8, ROME) for day in range(1, 60)]) == [(9, 9, 30, "day out")]
