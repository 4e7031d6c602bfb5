import io
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from tests.camera import make_raw
from tests.scripted import make_photo
from vistdesk.album.copies import display_copy
from vistdesk.album.gathering import gather
from vistdesk.album.photo import UnreadableError
from vistdesk.album.read.images import read_photo
from vistdesk.album.read.metadata import time_in_name
from vistdesk.export.formats.record import photo_record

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
        ("dim.png", Image.fromarray(np.full((8, 8), 15000, np.uint16)), (58, 58, 58)),
        ("print.jpg", Image.new("CMYK", (8, 8), (0, 255, 255, 0)), (255, 0, 0)),
        ("palette.gif", Image.new("RGB", (8, 8), "blue"), (0, 0, 255)),
    ],
)
def test_colours(tmp_path, name, picture, colour):
    picture.save(tmp_path / name)
    assert copy_of(tmp_path / name).getpixel((4, 4)) == pytest.approx(colour, abs=4)


@pytest.mark.parametrize("name", ["a.dng", "a.DNG", "a.jpg"])
@pytest.mark.parametrize(("orientation", "size", "corner"), [(1, (96, 64), (12, 12)), (6, (64, 96), (52, 12))])
def test_a_raw_file_is_developed_upright(tmp_path, name, orientation, size, corner):
    path = make_raw(tmp_path / name, orientation)
    photo, copy = read_photo(path), copy_of(path)
    assert (photo.width, photo.height) == copy.size == size
    assert photo.taken.isoformat() == "2024-05-01T09:00:00"
    red, green, blue = copy.getpixel(corner)
    assert red > 2 * max(green, blue)


@pytest.mark.parametrize("suffix", ["jpg", "png", "heic", "avif", "webp", "tiff", "gif", "bmp"])
def test_the_content_says_what_a_file_is(tmp_path, suffix):
    path = make_photo(tmp_path / f"a.{suffix}", 5).rename(tmp_path / "фото.CR2.PNG")
    assert copy_of(path).getpixel((8, 8)) == pytest.approx((100, 90, 160), abs=5)


@pytest.mark.parametrize("suffix", ["jpg", "png", "heic", "webp", "tiff"])
def test_a_colour_profile_is_applied(tmp_path, suffix):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
    path = make_photo(tmp_path / f"a.{suffix}", 1, icc_profile=swapped)
    assert copy_of(path).getpixel((8, 8)) == pytest.approx((160, 90, 20), abs=6)


@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [
        (1, 13, (200, 100, 50), (200, 100, 50)),
        (12, 13, (234, 51, 35), (255, 0, 0)),  # sRGB's red in Display P3
        (9, 16, (97, 97, 97), (101, 101, 101)),  # an 18% grey card: 26 nits, at 38% of PQ
        (9, 18, (191, 191, 191), (247, 247, 247)),  # paper white, at 75% of HLG
    ],
)
def test_a_colour_space_that_a_heic_names_is_applied(tmp_path, primaries, transfer, stored, shown):
    space = {"color_primaries": primaries, "transfer_characteristics": transfer, "matrix_coefficients": 0}
    Image.new("RGB", (64, 64), stored).save(tmp_path / "a.heic", quality=-1, chroma=444, **space)
    assert copy_of(tmp_path / "a.heic").getpixel((8, 8)) == pytest.approx(shown, abs=5)


@pytest.mark.parametrize("suffix", ["jpg", "bmp"])
def test_a_large_file_is_known_again_and_told_from_a_retouched_one(tmp_path, suffix):
    picture = Image.fromarray(np.random.default_rng(0).integers(0, 256, (1200, 1200, 3), np.uint8))
    paths = [tmp_path / f"{name}.{suffix}" for name in ("a", "copy", "retouched")]
    for path in paths:
        if path.stem == "retouched":
            picture.paste("black", (400, 440, 420, 460))
        picture.save(path, quality=95)
    first, copy, retouched = (read_photo(path).id for path in paths)
    assert first == copy != retouched


def test_a_date_in_xmp_counts(tmp_path):
    path = make_photo(tmp_path / "a.jpg", xmp=b'<x photoshop:DateCreated="2021-07-04T18:30:05+02:00"/>')
    assert read_photo(path).taken.isoformat() == "2021-07-04T18:30:05"


@pytest.mark.parametrize(
    ("name", "taken", "clock"),
    [
        ("IMG_20240810_142501", "2024-08-10T14:25:01", True),
        ("WhatsApp Image 2024-08-10 at 14.25.01", "2024-08-10T14:25:01", True),
        ("Screenshot 2024-08-10 at 12.25.01\u202fAM", "2024-08-10T00:25:01", True),
        ("PXL_20240810_142501123", "2024-08-10T14:25:01", False),
        ("IMG-20240810-WA0003", "2024-08-10T23:59:59", False),
        ("Photo 2024-08-10, 2 25 10 PM", "2024-08-10T14:25:10", True),
        ("Captura 2024-08-10 a las 2.25.10 p.m.", "2024-08-10T14:25:10", True),
        ("스크린샷 2024-08-10 오후 2.25.10", "2024-08-10T14:25:10", True),
        ("2024-08-10 14.25.10 Amsterdam", "2024-08-10T14:25:10", True),
        ("2024-08-10_00123", "2024-08-10T23:59:59", False),
        ("3f2a20140512bc9e", None, True),
        ("IMG_20241399", None, True),
        ("4120240810_o", None, True),
    ],
)
def test_a_date_in_a_name(name, taken, clock):
    found, has_clock = time_in_name(name)
    assert (found and found.isoformat(), has_clock) == (taken, clock)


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
    expected = json.loads((shared / "camera-files" / "expected.json").read_text(encoding="utf-8"))
    for name, facts in expected.items():
        (photo,) = gather([shared / "camera-files" / name]).photos
        assert (photo.width, photo.height) == (facts["width"], facts["height"]), name
        taken = photo_record(photo)["taken"]
        if facts["capture_time"]:
            assert taken == facts["capture_time"] + (facts["utc_offset"] or ""), name
        else:
            assert not taken or facts["other_dates"], name
        assert photo.position == (facts["gps"] and pytest.approx(facts["gps"], abs=1e-5)), name
