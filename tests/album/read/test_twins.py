import shutil
from datetime import timedelta

import pytest
from PIL import ImageOps

from tests.camera import MORNING, ROME, make_raw, scene, shoot, xmp
from vistdesk.album.gathering import gather


def kept(folder):
    return sorted(file.relative_to(folder).as_posix() for file in gather([folder]).files.values())


@pytest.mark.parametrize("mark", ["-modifié", "_edited", "-Edit-2", " (bw)", "-przycięte"])
@pytest.mark.parametrize("dated", [True, False])
def test_an_edit_stands_for_its_original_and_takes_over_its_facts(tmp_path, mark, dated):
    shoot(tmp_path / "DSC_0310.jpg", 1, MORNING, ROME)
    edit = ImageOps.grayscale(scene(1).crop((60, 20, 330, 280)))
    shoot(tmp_path / f"DSC_0310{mark}.jpg", edit, MORNING if dated else None)
    assert kept(tmp_path) == [f"DSC_0310{mark}.jpg"]
    assert [(photo.taken, photo.place) for photo in gather([tmp_path]).photos] == [(MORNING, "Rome")]


@pytest.mark.parametrize("other", ["roll 2/01.jpg", "roll 1/01(1).jpg", "roll 1/01 back.jpg", "roll 1/01.png"])
@pytest.mark.parametrize("taken", [MORNING, None])
def test_two_pictures_of_one_name_and_time_are_two_photos(tmp_path, other, taken):
    shoot(tmp_path / "roll 1/01.jpg", 1, taken)
    shoot(tmp_path / other, 2, taken)
    assert len(kept(tmp_path)) == 2


def test_rolls_that_a_scanner_dated_in_a_batch(tmp_path):
    for number in range(6):
        shoot(tmp_path / f"roll {number // 3}" / f"{number % 3}.jpg", number, MORNING, camera="Scanner")
    assert len(kept(tmp_path)) == 6


@pytest.mark.parametrize("second", ["IMG_0002", "IMG_0001_1", "IMG_0001(0)"])
def test_two_frames_within_a_second_are_two_photos(tmp_path, second):
    shoot(tmp_path / "IMG_0001.jpg", scene(1), MORNING, camera="One")
    shoot(tmp_path / f"{second}.jpg", scene(1, 1), MORNING, camera="One")
    assert len(kept(tmp_path)) == 2


def test_a_messengers_small_copy_is_the_same_photo(tmp_path):
    shoot(tmp_path / "IMG_0001.jpg", 1, MORNING)
    shoot(tmp_path / "IMG-20240502-WA0001.jpg", scene(1).resize((240, 180)), quality=60)
    shoot(tmp_path / "IMG-20240502-WA0002.jpg", scene(2).resize((240, 180)), quality=60)
    assert kept(tmp_path) == ["IMG-20240502-WA0002.jpg", "IMG_0001.jpg"]


def test_a_retagged_copy_is_the_same_photo(tmp_path):
    first = shoot(tmp_path / "a/IMG_1.jpg", 1, MORNING)
    shoot(tmp_path / "b/IMG_1.jpg", 1, MORNING + timedelta(hours=6))
    shoot(tmp_path / "best.jpg", 1, MORNING, xmp=xmp({"xmp:Rating": 5}))
    shutil.copy(first, tmp_path / "copy.jpg")
    album = gather([tmp_path])
    assert (len(album.photos), list(album.ratings.values())) == (1, [5])


def test_a_raw_file_stamped_a_little_earlier_lends_its_stars(tmp_path):
    make_raw(tmp_path / "a.dng")
    (tmp_path / "a.dng.xmp").write_bytes(xmp({"xmp:Rating": -1}))
    shoot(tmp_path / "a.jpg", 1, MORNING + timedelta(seconds=3))
    assert (kept(tmp_path), list(gather([tmp_path]).ratings.values())) == (["a.jpg"], [-1])
