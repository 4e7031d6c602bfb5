"""The thresholds of picking and of sights, with the real image-text model on real albums."""

from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from tests.camera import scene
from vistdesk.album.pick.meaning import read_meanings, read_turns
from vistdesk.app.begin import StoryOptions, begin_story
from vistdesk.app.photos import PhotoOptions, select
from vistdesk.app.sights import with_sights
from vistdesk.inference.chat.lineup import Lineup
from vistdesk.inference.loading import load_image_text
from vistdesk.system.progress import unreported

pytestmark = pytest.mark.real_models


@pytest.fixture
def model():
    return load_image_text(Lineup("cpu"), unreported, download=True)


def test_sights_are_named_and_streets_are_not(shared, model, copies):
    paths = [shared / "albums" / "exif-rome-day" / f"{number:02}.jpg" for number in (4, 5, 9, 10, 17, 19)]
    story = with_sights(begin_story(select(paths, PhotoOptions(), copies), StoryOptions()), copies, lambda: model)
    assert {Path(photo.path).stem: photo.landmark for photo in story.photos if photo.landmark} == {
        "04": "the Spanish Steps",
        "09": "the Column of Marcus Aurelius",
        "17": "St Peter's Basilica",
    }


def test_only_sideways_photos_are_turned(shared, model):
    files = {number: shared / "albums" / "big-graduation-family" / f"{number}.jpg" for number in (24, 26, 46, 56)}
    assert read_turns(files, model, unreported) == {24: 1, 26: 0, 46: 1, 56: 0}


def test_a_receipt_is_told_from_a_picture(model, tmp_path):
    table, slip = Image.new("RGB", (600, 800), "sienna"), Image.new("RGB", (240, 560), "ivory")
    lines = "CORNER CAFE\n2 Coffee        5.80\n1 Cake          4.20\nTOTAL        10.00\n\n" * 5
    ImageDraw.Draw(slip).text((14, 12), lines, "black", font_size=16)
    table.paste(slip, (180, 120))
    table.save(tmp_path / "0.jpg")
    scene(1).save(tmp_path / "1.jpg")
    meanings = read_meanings({i: tmp_path / f"{i}.jpg" for i in (0, 1)}, model, unreported)
    assert [meaning.paper for meaning in meanings.values()] == [True, False]
