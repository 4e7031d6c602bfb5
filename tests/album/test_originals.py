import shutil
from dataclasses import replace
from datetime import datetime

import pytest
from PIL import Image, ImageDraw

from tests.camera import scene
from vistdesk.album.gathering import copied, gather
from vistdesk.album.originals import original_of, recognised

STORED_ID = "0" * 32


@pytest.fixture
def file(tmp_path):
    scene(1).save(tmp_path / "a.jpg", quality=95)
    return tmp_path / "a.jpg"


@pytest.fixture
def stored(file, copies):
    """Under an ID that is not its file's digest, and turned and cropped since."""
    return (
        copied((album := gather([file])).with_ids({album.photos[0].id: STORED_ID}), copies)
        .photos[0]
        .turned(1)
        .cropped((0, 0, 0.5, 0.9))
    )


def retouch(file):
    picture = scene(1)
    ImageDraw.Draw(picture).rectangle((40, 40, 46, 46), "magenta")
    picture.save(file, quality=95)


def ids(paths, stored, copies):
    return [photo.id == STORED_ID for photo in recognised(gather(paths), [stored], copies).photos]


def test_an_unchanged_file_is_the_original_whatever_the_id(file, stored, copies):
    assert original_of(stored, copies) == file


def test_a_copy_that_another_jpeg_library_rounded_still_knows_its_original(file, stored, copies):
    with Image.open(file) as picture:
        picture.point(lambda level: level + 1).save(copies / stored.copy, quality=88)
    assert original_of(stored, copies) == file


@pytest.mark.parametrize(
    "change", [retouch, lambda file: file.unlink(), lambda file: scene(1).resize((90, 60)).save(file)]
)
def test_a_changed_file_is_not_the_original(file, stored, copies, change):
    change(file)
    assert original_of(stored, copies) is None


def test_without_its_copy_only_the_digest_vouches_for_a_file(file, stored, copies):
    (copies / stored.copy).unlink()
    assert (original_of(stored, copies), ids([file], stored, copies)) == (None, [False])
    assert original_of(gather([file]).photos[0], copies) == file


def test_a_photo_is_recognised_in_another_folder_or_by_another_name(file, stored, copies, home, tmp_path):
    scene(2).save(other := tmp_path / "b.jpg")
    assert ids([other, shutil.copy(file, home / "a.jpg")], stored, copies) == [False, True]
    assert ids([shutil.copy(file, home / "renamed.jpg"), other], stored, copies) == [True, False]


def test_a_retouched_photo_is_another(file, stored, copies):
    retouch(file)
    assert ids([file], stored, copies) == [False]


def test_one_picture_under_two_names_and_two_times_is_two_photos(file, stored, copies):
    later = shutil.copy(file, file.with_name("IMG_20240501_120000.jpg"))
    assert ids([later], replace(stored, taken=datetime(2024, 5, 1, 11)), copies) == [False]
    assert ids([later], replace(stored, taken=datetime(2024, 5, 1, 12)), copies) == [True]


def test_a_recognised_photo_keeps_its_file_and_its_stars(file, stored, copies):
    album = gather([file])
    album = recognised(replace(album, ratings={album.photos[0].id: 4}), [stored], copies)
    assert (album.files, album.ratings) == ({STORED_ID: file}, {STORED_ID: 4})
