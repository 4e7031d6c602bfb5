import io
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from tests.scripted import make_photo
from vistdesk.album.gathering import gather
from vistdesk.album.reading import UnreadableError, display_copy, read_photo

T = Image.Transpose
STORED_AS = {
    2: T.FLIP_LEFT_RIGHT,
    3: T.ROTATE_180,
    4: T.FLIP_TOP_BOTTOM,
    5: T.TRANSPOSE,
    6: T.ROTATE_90,
    7: T.TRANSVERSE,
    8: T.ROTATE_270,
}


def copy_of(path):
    return Image.open(io.BytesIO(display_copy(path)))


def tagged(path, gps=(), **tags):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif).update({ExifTags.Base[name]: value for name, value in tags.items()})
    exif.get_ifd(ExifTags.IFD.GPSInfo).update(enumerate(gps, 1))
    return make_photo(path, exif=exif)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "heic", "avif"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_photos_come_out_upright(tmp_path, orientation, suffix):
    upright = Image.new("RGB", (96, 64))
    upright.paste("white", (0, 0, 32, 32))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    path = tmp_path / f"a.{suffix}"
    upright.transpose(STORED_AS[orientation]).save(path, exif=exif.tobytes())
    photo, copy = read_photo(path), copy_of(path)
    assert (photo.width, photo.height) == copy.size == (96, 64)
    assert min(copy.getpixel((8, 8))) > 200


@pytest.mark.parametrize(
    ("name", "picture", "colour"),
    [
        ("clear.png", Image.new("RGBA", (8, 8), (0, 0, 0, 0)), (255, 255, 255)),
        ("deep.tiff", Image.fromarray(np.full((8, 8), 0x8000, np.uint16)), (128, 128, 128)),
        ("print.jpg", Image.new("CMYK", (8, 8), (0, 255, 255, 0)), (255, 0, 0)),
        ("palette.gif", Image.new("RGB", (8, 8), "blue"), (0, 0, 255)),
    ],
)
def test_colours(tmp_path, name, picture, colour):
    picture.save(tmp_path / name)
    assert copy_of(tmp_path / name).getpixel((4, 4)) == pytest.approx(colour, abs=4)


def test_a_display_copy_is_bounded_and_has_no_metadata(tmp_path):
    assert copy_of(make_photo(tmp_path / "a.jpg", size=(5000, 2500))).size == (2048, 1024)
    assert not copy_of(tagged(tmp_path / "b.jpg", ("N", (41, 0, 0), "E", (12, 0, 0)))).getexif()


@pytest.mark.parametrize(
    ("tags", "taken"),
    [
        ({"DateTimeOriginal": "2022:02:16 12:55:41"}, "2022-02-16T12:55:41"),
        ({"DateTimeOriginal": "2022:02:16 12:55:41", "OffsetTimeOriginal": "-05:00"}, "2022-02-16T12:55:41-05:00"),
        ({"DateTimeOriginal": "2022:02:16 12:55:41", "OffsetTimeOriginal": "   :  "}, "2022-02-16T12:55:41"),
        (
            {"DateTimeOriginal": "1601:01:01 00:00:00", "DateTimeDigitized": "2015:06:12 16:39:33"},
            "2015-06-12T16:39:33",
        ),
        ({"DateTimeOriginal": "0000:00:00 00:00:00"}, None),
    ],
)
def test_capture_time(tmp_path, tags, taken):
    photo = read_photo(tagged(tmp_path / "a.jpg", **tags))
    assert (photo.taken and photo.taken.isoformat()) == taken


@pytest.mark.parametrize(
    ("gps", "position"),
    [
        (("S", (33, 30, 0), "W", (70, 15, 36)), (-33.5, -70.26)),
        (("N", (0, 0, 0), "E", (0, 0, 0)), None),
        (("N", (95, 0, 0), "E", (1, 0, 0)), None),
    ],
)
def test_position(tmp_path, gps, position):
    assert read_photo(tagged(tmp_path / "a.jpg", gps)).position == position


def test_a_photo_past_the_pixel_limit_is_refused_from_its_header(tmp_path):
    content = bytearray(make_photo(tmp_path / "a.png").read_bytes())
    content[16:24] = struct.pack(">II", 20000, 20000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(UnreadableError, match="250 megapixels"):
        read_photo(tmp_path / "a.png")


def test_real_camera_files(shared):
    expected = json.loads((shared / "camera-files" / "expected.json").read_text())
    album = gather([shared / "camera-files" / name for name in expected if name != "raw-canon.dng"])
    assert not album.skipped
    for photo in album.photos:
        facts = expected[photo.path.replace("\\", "/").rpartition("/")[2]]
        assert (photo.width, photo.height) == (facts["width"], facts["height"]), photo.path
        if photo.taken and facts["capture_time"]:
            assert photo.taken.isoformat() == facts["capture_time"] + (facts["utc_offset"] or ""), photo.path
        if photo.position:
            assert photo.position == pytest.approx(facts["gps"], abs=1e-5), photo.path
    assert sum(bool(photo.taken) for photo in album.photos) >= 13
    assert sum(bool(photo.position) for photo in album.photos) >= 5
