import os
import random
import shutil
import sys
from pathlib import Path

import pytest
from PIL import ExifTags, Image

from tests.camera import MORNING, make_raw, scene, tags
from tests.scripted import make_photo
from vistdesk.album.gathering import copied, gather, summary
from vistdesk.album.read import shots
from vistdesk.story.chapters import place_of
from vistdesk.system.errors import VistdeskError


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


def test_offsets_order_the_photos_that_have_one(tmp_path):
    dated(tmp_path / "tokyo.jpg", "12:00", "+09:00")
    dated(tmp_path / "paris.jpg", "10:00", "+02:00")
    assert names(gather([tmp_path])) == ["tokyo.jpg", "paris.jpg"]
    dated(tmp_path / "camera.jpg", "11:00")
    assert names(gather([tmp_path])) == ["tokyo.jpg", "camera.jpg", "paris.jpg"]


def reasons(album):
    return {Path(skipped.path).name: skipped.reason for skipped in album.skipped}


def test_a_name_dates_a_photo_that_has_no_tags(tmp_path):
    dated(tmp_path / "z.jpg", "12:00")
    others = ["IMG-20240430-WA0007.jpg", "Screenshot 2024-05-01 at 1.05.09 PM.png", "IMG-20240501-WA0001.jpg", "a.jpg"]
    for shade, name in enumerate(others, 1):
        make_photo(tmp_path / name, shade)
    assert names(gather([tmp_path])) == [others[0], "z.jpg", *others[1:]]


def test_a_phones_folder(tmp_path):
    for folder in ("DCIM/100APPLE", "DCIM/.thumbnails", "冰島"):
        (tmp_path / folder).mkdir(parents=True)
    roll = tmp_path / "DCIM" / "100APPLE"
    make_photo(roll / "IMG_1.HEIC", 1)
    make_photo(roll / "IMG_2.JPG", 2)
    make_raw(roll / "IMG_2.DNG")
    make_raw(roll / "IMG_3.DNG", 6)
    make_photo(tmp_path / "冰島" / "صورة.jpg", 4, format="PNG")
    make_photo(tmp_path / "DCIM" / ".thumbnails" / "1.jpg", 5)
    shutil.copy(roll / "IMG_2.JPG", tmp_path / "冰島" / "again.jpg")
    for name in ("IMG_1.MOV", "IMG_1.AAE", "IMG_2.JPG.json", "IMG_3.xmp", "._IMG_1.HEIC", "Thumbs.db", "IMG_4.MP4"):
        (roll / name).write_text("x")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    found = gather([tmp_path])
    assert sorted(names(found)) == ["IMG_1.HEIC", "IMG_2.JPG", "IMG_3.DNG", "صورة.jpg"]
    assert reasons(found) == {"IMG_4.MP4": "it is a video"}
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_burst_goes_by_fractions_of_a_second(tmp_path):
    for name, fraction in (("a.jpg", "6"), ("b.jpg", "099")):
        exif = tags(MORNING)
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.SubsecTimeOriginal] = fraction
        make_photo(tmp_path / name, exif=exif)
    assert names(gather([tmp_path])) == ["b.jpg", "a.jpg"]


@pytest.mark.parametrize(
    ("best", "twin"),
    [
        ("IMG_1.jpg", "IMG_1.dng"),
        ("PXL_1.RAW-01.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng"),
        ("IMG_E0001.jpg", "IMG_0001.heic"),
        ("DSC_1-edited.jpg", "DSC_1.jpg"),
        ("originals/DSC_1.jpg", "export/DSC_1.jpg"),
    ],
)
def test_a_shot_counts_once_by_its_best_file(tmp_path, best, twin):
    for name, size in ((best, (80, 60)), (twin, (40, 30) if "/" in twin else (96, 64))):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        make_raw(path) if name.endswith("dng") else make_photo(path, size=size, exif=tags(MORNING).tobytes())
    found = gather([tmp_path])
    assert (list(found.files.values()), list(found.twins.values())) == ([tmp_path / best], [[tmp_path / twin]])


def test_a_raw_file_of_another_time_is_another_photo(tmp_path):
    make_raw(tmp_path / "IMG_1.dng")
    dated(tmp_path / "IMG_1.jpg", "18:00")
    assert names(gather([tmp_path])) == ["IMG_1.dng", "IMG_1.jpg"]


def test_a_twin_stands_in_for_a_file_whose_damage_shows_late(tmp_path, copies):
    paths = [make_raw(tmp_path / "a.dng"), make_photo(tmp_path / "a.jpg")]
    album = gather(paths)
    paths[1].write_bytes(b"")
    (photo,) = copied(album, copies).photos
    assert (copies / photo.copy).is_file()


def test_skipped_files_of_one_name_are_told_apart(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "1.jpg").touch()
    assert str(tmp_path / "b" / "1.jpg") in summary(gather([tmp_path]).skipped)


def test_a_raw_file_stands_in_for_its_damaged_jpeg(tmp_path):
    make_raw(tmp_path / "a.dng")
    (tmp_path / "a.jpg").touch()
    assert names(gather([tmp_path])) == ["a.dng"]


@pytest.mark.parametrize("suffix", ["jpg", "png", "heic", "avif", "webp", "tiff", "gif", "bmp", "dng"])
@pytest.mark.parametrize("kept", [0.5, 0.01])
def test_empty_and_truncated_files_are_skipped_with_a_reason(album, copies, suffix, kept):
    folder = album(1)[0].parent
    cut = folder / f"cut.{suffix}"
    make_raw(cut) if suffix == "dng" else scene(1).save(cut)
    cut.write_bytes(cut.read_bytes()[: int(kept * cut.stat().st_size)])
    (folder / f"empty.{suffix}").touch()
    (folder / f"words.{suffix}").write_text("not a picture")
    found = copied(gather([folder]), copies)
    assert names(found) == ["0.jpg"]
    assert len(list(copies.iterdir())) == 1
    for name, cause in {"cut": "damaged", "empty": "empty", "words": "not an image"}.items():
        assert cause in reasons(found)[f"{name}.{suffix}"]


def test_what_may_not_be_read_is_skipped(album, monkeypatch):
    """The refusal is imitated, since file modes do not stop an administrator."""

    def refusing(function):
        def refuse(path, *arguments, **options):
            if Path(path).name in ("1.jpg", "private"):
                raise PermissionError(13, "Permission denied", str(path))
            return function(path, *arguments, **options)

        return refuse

    folder = album(2)[0].parent
    (folder / "private").mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refusing(Path.open))
        patch.setattr(os, "scandir", refusing(os.scandir))
        found = gather([folder])
    assert names(found) == ["0.jpg"]
    assert reasons(found) == {"1.jpg": "Permission denied", "private": "Permission denied"}


def test_too_many_files_are_refused_before_any_is_read(tmp_path, monkeypatch):
    (tmp_path / "all").mkdir()
    for i in range(20_001):
        (tmp_path / "all" / f"{i}.jpg").touch()
    monkeypatch.setattr(shots, "read_header", lambda path: pytest.fail("a file was read"))
    with pytest.raises(VistdeskError, match=r"all: .* more than 20,000 files"):
        gather([tmp_path / "all"])


@pytest.mark.parametrize(("name", "town"), [("exif-rome-day", "Rome"), ("exif-tuscan-town-walk", "Arezzo")])
def test_real_albums_under_shuffled_names(shared, tmp_path, name, town):
    originals = sorted((shared / "albums" / name).glob("*.jpg"))
    shuffled = [f"{number}.jpg" for number in random.Random(0).sample(range(100), len(originals))]
    for original, new in zip(originals, shuffled, strict=True):
        shutil.copy(original, tmp_path / new)
    found = gather([tmp_path])
    assert names(found) == shuffled
    assert place_of(found.photos) == town


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not allow such files")
def test_odd_files_neither_hang_nor_crash(tmp_path):
    make_photo(tmp_path / os.fsdecode(b"caf\xe9.jpg"))
    os.mkfifo(tmp_path / "pipe.jpg")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "up").symlink_to(tmp_path.parent)
    (tmp_path / "self.jpg").symlink_to(tmp_path / "self.jpg")
    found = gather([tmp_path])
    assert names(found) == ["caf\ufffd.jpg"]
    assert [Path(skipped.path).name for skipped in found.skipped] == ["pipe.jpg", "self.jpg"]
