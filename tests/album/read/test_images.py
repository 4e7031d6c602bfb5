import base64
import io
import json
import struct
import sys
import zlib

import imagecodecs
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from tests.camera import MORNING, ROME, make_raw, scene, tags, xmp
from tests.scripted import make_photo
from vistdesk.album.copies import display_copy
from vistdesk.album.gathering import gather
from vistdesk.album.photo import UnreadableError
from vistdesk.album.read.shots import read_shot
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


def read_photo(path):
    return read_shot(path).photo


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


@pytest.mark.parametrize("suffix", ["heic", "avif"])
@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [
        (1, 13, (200, 100, 50), (200, 100, 50)),
        (12, 13, (234, 51, 35), (255, 0, 0)),  # sRGB's red in Display P3
        (9, 16, (97, 97, 97), (101, 101, 101)),  # an 18% grey card: 26 nits, at 38% of PQ
        (9, 16, (148, 148, 148), (247, 247, 247)),  # paper white: 203 nits
        (1, 16, (148, 148, 148), (247, 247, 247)),
        (9, 18, (191, 191, 191), (247, 247, 247)),  # paper white, at 75% of HLG
    ],
)
def test_a_colour_space_that_a_file_names_is_applied(tmp_path, suffix, primaries, transfer, stored, shown):
    picture, path = Image.new("RGB", (64, 64), stored), tmp_path / f"a.{suffix}"
    if suffix == "heic":
        space = {"color_primaries": primaries, "transfer_characteristics": transfer, "matrix_coefficients": 0}
        picture.save(path, quality=-1, chroma=444, **space)
    else:
        picture.save(path, quality=100, subsampling="4:4:4")
        content = bytearray(path.read_bytes())
        struct.pack_into(">HH", content, content.index(b"colrnclx") + 8, primaries, transfer)
        path.write_bytes(content)
    assert copy_of(path).getpixel((8, 8)) == pytest.approx(shown, abs=5)


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
@pytest.mark.parametrize("size", [(64, 48), (301, 77)])
def test_jpeg_xl(tmp_path, channels, depth, size):
    pixels = np.full((*size[::-1], channels), np.iinfo(depth).max, depth)
    pixels[..., :3] //= 2
    (path := tmp_path / "a.jxl").write_bytes(imagecodecs.jpegxl_encode(pixels, usecontainer=channels == 3))
    photo, copy = read_photo(path), copy_of(path)
    assert (photo.width, photo.height) == copy.size == size
    half = 127 if depth == np.uint8 else 187  # the encoder marks 16 bits as linear light
    assert copy.getpixel((8, 8)) == pytest.approx([half] * 3, abs=3)


@pytest.mark.skipif(sys.platform == "win32", reason="libjxl cannot be asked for the profile there")
def test_a_lossless_jpeg_xl_has_its_profile_applied(tmp_path):
    """cjxl made it of the colour (20, 90, 160), with a profile that swaps red and blue."""
    content = (
        "/wrLQAhvDQMS5gGQbz4z8OElzuumrb3GfBhzGDTENjZiwE3mqcewk+eDBAOKDOHONm5tdzaJo2tryNHR0aU1HEDW0dYZAb7iOTWH3OYOD+wA"
        "BvxfWFrxNYtDXSeuctlZyUNhgKK1qaz0NFNdfpv3l6wfowdyWcd3gKOvsLmyqaeo9LAB1s6WAzSVLS1lzSF7VtZnVNNprEMFeMrbv3/zKe/q"
        "TaB+kP792xfq379+ItjjQsC3tW8gGFwd9iAwpA+cR4BsDUGxC3TrABfL8nmVbJqakLwTnJrBnaBw5OYoqmzLhx2gUVeQcgeZmlAmDYzRfLvI"
        "AQgCAQBoAEsYixUAlB9jjPHjXyACAICBfgEAAsSQJmQA"
    )
    (path := tmp_path / "a.jxl").write_bytes(base64.b64decode(content))
    assert copy_of(path).getpixel((8, 8)) == pytest.approx((160, 90, 20), abs=6)


def test_a_jpeg_xl_made_of_a_jpeg_keeps_its_tags_and_comes_out_upright(tmp_path):
    exif = tags(MORNING, ROME)
    exif[ExifTags.Base.Orientation] = 6
    jpeg = make_photo(tmp_path / "a.jpg", 5, exif=exif, xmp=xmp({"xmp:Rating": 4})).read_bytes()
    (path := tmp_path / "a.jxl").write_bytes(imagecodecs.jpegxl_encode_jpeg(jpeg))
    shot = read_shot(path)
    assert (shot.photo.taken, shot.photo.position, shot.rating) == (MORNING, ROME, 4)
    assert (shot.photo.width, shot.photo.height) == copy_of(path).size == (48, 64)
    assert copy_of(path).getpixel((8, 8)) == pytest.approx((100, 90, 160), abs=5)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(UnreadableError, match="cut short"):
        read_shot(path)


@pytest.mark.parametrize("suffix", ["jpg", "png", "heic", "avif", "webp", "tiff"])
def test_new_tags_do_not_make_another_photo(tmp_path, suffix):
    scene(1).save(plain := tmp_path / f"plain.{suffix}")
    scene(2).save(other := tmp_path / f"other.{suffix}")
    scene(1).save(retagged := tmp_path / f"new.{suffix}", exif=tags(MORNING).tobytes(), xmp=xmp({"xmp:Rating": 5}))
    assert read_photo(plain).id == read_photo(retagged).id != read_photo(other).id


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
