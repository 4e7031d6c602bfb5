import time
from datetime import datetime, timedelta

import pytest

from tests.camera import MORNING, shoot
from vistdesk.album.gathering import gather
from vistdesk.system.errors import VistdeskError

NEW_YORK = (40.758, -73.985)


def times(folder, **options):
    album = gather([folder], **options)
    return [(album.files[photo.id].stem[:6], photo.iso_date[5:]) for photo in album.photos]


@pytest.mark.parametrize(("phone", "position"), [("Apple iPhone", None), ("Unheard Of", NEW_YORK)])
def test_a_camera_on_home_time_follows_the_phone(tmp_path, phone, position):
    shoot(tmp_path / "phone.jpg", 0, MORNING, position, "-04:00", phone)
    for number in (1, 2):
        shoot(tmp_path / f"big{number}.jpg", number, MORNING.replace(hour=15 + number), None, "+02:00", "Big")
    shoot(tmp_path / "small.jpg", 3, MORNING.replace(hour=12), camera="Small")
    assert times(tmp_path) == [
        ("phone", "05-01T09:00:00-04:00"),
        ("big1", "05-01T10:00:00-04:00"),
        ("big2", "05-01T11:00:00-04:00"),
        ("small", "05-01T12:00:00"),
    ]


@pytest.mark.parametrize("clue", [{"offset": "-04:00"}, {"position": NEW_YORK}])
def test_a_pixels_name_takes_the_zone_of_its_neighbours(tmp_path, clue):
    shoot(tmp_path / "PXL_20240502_013000123.jpg", 0)
    shoot(tmp_path / "lunch.jpg", 1, datetime(2024, 5, 1, 13), **clue)
    assert times(tmp_path)[1] == ("PXL_20", "05-01T21:30:00-04:00")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
def test_alone_it_takes_this_computers_day_and_claims_no_hour(tmp_path, monkeypatch):
    shoot(tmp_path / "PXL_20240502_013000123.jpg", 0)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        found = times(tmp_path)
    time.tzset()
    assert found == [("PXL_20", "05-01")]


def test_the_user_shifts_one_cameras_clock(tmp_path):
    shoot(tmp_path / "phone.jpg", 0, MORNING, camera="Pixel 8")
    shoot(tmp_path / "camera.jpg", 1, MORNING + timedelta(hours=5), camera="Canon EOS 80D")
    assert times(tmp_path, shifts={"canon": timedelta(hours=-6)})[0] == ("camera", "05-01T08:00:00")
    for name, fault in (("Nikon", "no camera"), ("8", "several cameras")):
        with pytest.raises(VistdeskError, match=f"{fault}.*Canon EOS 80D, Pixel 8"):
            gather([tmp_path], shifts={name: timedelta(hours=1)})
