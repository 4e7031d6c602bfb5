import os
import shutil
import sys
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from tests.scripted import make_photo
from vistdesk.album.gathering import gather
from vistdesk.errors import VistdeskError


def names(album):
    return [Path(photo.path).name for photo in album.photos]


def dated(path, time, offset=""):
    exif = Image.Exif()
    tags = {ExifTags.Base.DateTimeOriginal: f"2024:05:01 {time}:00", ExifTags.Base.OffsetTimeOriginal: offset}
    exif.get_ifd(ExifTags.IFD.Exif).update(tags)
    return make_photo(path, exif=exif)


def test_named_files_keep_their_order_and_a_folder_goes_by_time_then_name(tmp_path):
    late, early = dated(tmp_path / "a.jpg", "18:00"), dated(tmp_path / "b.jpg", "09:00")
    make_photo(tmp_path / "IMG_10.jpg", 1)
    make_photo(tmp_path / "img_9.jpg", 2)
    assert names(gather([late, early])) == ["a.jpg", "b.jpg"]
    assert names(gather([tmp_path])) == ["b.jpg", "a.jpg", "img_9.jpg", "IMG_10.jpg"]


def test_offsets_count_only_when_every_photo_has_one(tmp_path):
    dated(tmp_path / "tokyo.jpg", "12:00", "+09:00")
    dated(tmp_path / "paris.jpg", "10:00", "+02:00")
    assert names(gather([tmp_path])) == ["tokyo.jpg", "paris.jpg"]
    dated(tmp_path / "camera.jpg", "11:00")
    assert names(gather([tmp_path])) == ["paris.jpg", "camera.jpg", "tokyo.jpg"]


def test_bad_files_are_skipped_with_a_reason_and_sidecars_quietly(album, copies):
    (good,) = album(1)
    folder = good.parent
    shutil.copy(good, folder / "again.jpg")
    (folder / "empty.jpg").touch()
    (folder / "words.jpg").write_text("not a picture")
    Image.effect_noise((200, 200), 60).save(folder / "cut.jpg")
    (folder / "cut.jpg").write_bytes((folder / "cut.jpg").read_bytes()[:3000])
    make_photo(folder / "raw.dng", format="TIFF")
    for quiet in (".DS_Store", "0.xmp", "album.json"):
        (folder / quiet).write_text("x")
    found = gather([folder], copies)
    reasons = {Path(skipped.path).name: skipped.reason for skipped in found.skipped}
    assert names(found) == ["0.jpg"]
    assert len(list(copies.iterdir())) == 1
    expected = {
        "again": "same photo as 0.jpg",
        "empty": "empty",
        "words": "not an image",
        "cut": "damaged",
        "raw": "RAW",
    }
    assert len(reasons) == len(expected)
    for name, reason in reasons.items():
        assert expected[Path(name).stem] in reason


def test_too_many_photos_are_refused_before_any_is_copied(album, copies):
    with pytest.raises(VistdeskError, match=r"album: .* more than 3 photos"):
        gather([album(4)[0].parent], copies, limit=3)
    assert not list(copies.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow such files")
def test_odd_files_neither_hang_nor_crash(tmp_path):
    make_photo(tmp_path / os.fsdecode(b"caf\xe9.jpg"))
    os.mkfifo(tmp_path / "pipe.jpg")
    (tmp_path / "loop").symlink_to(tmp_path)
    found = gather([tmp_path])
    assert names(found) == ["caf\ufffd.jpg"]
    assert [Path(skipped.path).name for skipped in found.skipped] == ["pipe.jpg"]
