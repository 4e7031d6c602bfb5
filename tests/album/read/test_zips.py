import gc
import io
import tempfile
import zipfile
from datetime import timedelta

import pytest

from tests.camera import MORNING, scene, shoot, tags
from vistdesk.album.gathering import copied, gather
from vistdesk.album.read import zips
from vistdesk.system.errors import VistdeskError


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def jpeg(number, hour=None):
    content = io.BytesIO()
    scene(number).save(content, "JPEG", exif=tags(hour and MORNING + timedelta(hours=hour)))
    return content.getvalue()


def pack(path, files):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_download_is_read_in_time_order_and_leaves_nothing(tmp_path, temporary, copies):
    files = {"day/a.jpg": jpeg(1, 5), "day/é.jpg": jpeg(2, 1), "day/a.mov": "x", "day/c.mp4": "x", "__MACOSX/._a": "x"}
    path = pack(tmp_path / "Lake day.zip", files)
    album = copied(gather([path]), copies)
    assert [photo.path for photo in album.photos] == [str(path / "day/é.jpg"), str(path / "day/a.jpg")]
    assert [(file.path, file.reason) for file in album.skipped] == [(str(path / "day/c.mp4"), "it is a video")]
    del album
    gc.collect()
    assert not list(temporary.iterdir())


def test_a_takeouts_parts_make_one_folder(tmp_path):
    pack(tmp_path / "parts/takeout-2024-001.zip", {"Takeout/a.jpg": jpeg(1)})
    record = '{"photoTakenTime": {"timestamp": "1652529600"}, "description": "At last"}'
    pack(tmp_path / "parts/takeout-2024-002.zip", {"Takeout/a.jpg.json": record, "Takeout/archive_browser.html": "x"})
    album = gather([tmp_path / "parts"])
    assert ([photo.description for photo in album.photos], album.skipped) == (["At last"], ())


def test_a_zip_among_photos_stays_shut(tmp_path):
    pack(tmp_path / "day/backup.zip", {"a.jpg": jpeg(1)})
    shoot(tmp_path / "day/b.jpg", 2)
    album = gather([tmp_path / "day"])
    assert (len(album.photos), "given by itself" in album.skipped[0].reason) == (1, True)


def test_names_cannot_leave_the_folder(tmp_path, temporary):
    names = ["../../out.jpg", str(tmp_path / "out.jpg"), "..\\..\\out.jpg", "C:/con.jpg"]
    album = gather([pack(tmp_path / "a.zip", {name: jpeg(i) for i, name in enumerate(names)})])
    assert len(album.photos) == 4
    (root,) = temporary.iterdir()
    assert all(root in file.resolve().parents for file in tmp_path.rglob("*.jpg"))


def test_an_entry_without_a_name_is_passed_over(tmp_path):
    content = pack(tmp_path / "a.zip", {"X.jpg": jpeg(1), "b.jpg": jpeg(2)}).read_bytes()
    (tmp_path / "a.zip").write_bytes(content.replace(b"X.jpg", b"\0.jpg"))
    assert len(gather([tmp_path / "a.zip"]).photos) == 1


def test_damage_is_named(tmp_path):
    content = bytearray(pack(tmp_path / "a.zip", {"a.jpg": jpeg(1), "b.jpg": jpeg(2)}).read_bytes())
    (tmp_path / "cut.zip").write_bytes(content[:-50])
    content[900] ^= 255
    (tmp_path / "a.zip").write_bytes(content)
    album = gather([tmp_path / "a.zip", tmp_path / "cut.zip"])
    assert len(album.photos) == 1
    assert [file.reason for file in album.skipped] == ["the ZIP is damaged there", "the ZIP is damaged or cut short"]


@pytest.mark.parametrize(("limit", "words"), [("MAX_FILE_BYTES", "50 times"), ("MAX_ENTRIES", "more than 3 files")])
def test_limits_are_checked_before_anything_is_unpacked(tmp_path, temporary, monkeypatch, limit, words):
    monkeypatch.setattr(zips, limit, 3 if limit == "MAX_ENTRIES" else 100_000)
    with pytest.raises(VistdeskError, match=rf"a\.zip: .*{words}"):
        gather([pack(tmp_path / "a.zip", {f"{i}.jpg": bytes(100_000) for i in range(9)})])
    assert not list(temporary.rglob("*.jpg"))
