import io
from dataclasses import replace

import pytest
from PIL import Image

from vistdesk.album.copies import open_photo, without_cropped_part
from vistdesk.album.photo import WHOLE, Photo

RED_QUARTER = (0.5, 0.0, 1.0, 0.5)


@pytest.fixture
def photo(copies):
    """Dark blue, with a red top right quarter."""
    picture = Image.new("RGB", (320, 160), (0, 0, 60))
    picture.paste((200, 0, 0), (160, 0, 320, 80))
    picture.save(copies / "a.jpg", subsampling=0)
    return Photo("a", "", 3200, 1600)


@pytest.mark.parametrize("quarters", range(-1, 4))
def test_a_crop_turns_with_its_photo_and_can_be_taken_back(photo, copies, quarters):
    cropped = photo.cropped(RED_QUARTER).turned(quarters)
    picture = open_photo(cropped, copies, 100)
    assert (cropped.width / 16, cropped.height / 16) == picture.size == ((50, 100) if quarters % 2 else (100, 50))
    assert picture.getextrema()[0][0] > 150
    assert cropped.cropped(WHOLE) == photo.turned(quarters)


def test_a_copy_for_sending_lacks_what_was_cropped_away(photo, copies):
    sent = Image.open(io.BytesIO(without_cropped_part(photo.cropped(RED_QUARTER).turned(1), copies)))
    assert sent.size == (320, 160)
    assert sent.getpixel((240, 40)) == pytest.approx((200, 0, 0), abs=4)
    assert {sent.getpixel(place) for place in ((40, 40), (40, 120), (240, 120))} == {(128, 128, 128)}


def test_brighten_lifts_the_shadows_and_burns_nothing_out(photo, copies):
    picture = open_photo(replace(photo, brightened=True), copies)
    assert picture.getpixel((10, 10))[2] > 110
    assert 200 < picture.getpixel((300, 10))[0] < 240
