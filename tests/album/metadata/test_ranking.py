import json
import struct
from datetime import UTC, datetime

import pytest
from PIL import Image, PngImagePlugin
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational

from tests.camera import MORNING, ROME, make_raw, shoot, tags, xmp
from tests.scripted import make_photo
from vistdesk.album.gathering import gather
from vistdesk.album.read.shots import read_shot
from vistdesk.story import edits
from vistdesk.story.chapters import dateline
from vistdesk.story.value import new_story

SCANNED = "2019:02:03 21:00:00"


def read(path):
    (photo,) = gather([path]).photos
    return photo


def takeout(path, taken=datetime(2022, 5, 14, 22, 30, tzinfo=UTC), position=ROME, **more):
    place = dict(zip(("latitude", "longitude"), position, strict=True))
    record = {"photoTakenTime": {"timestamp": str(int(taken.timestamp()))}, "geoData": place}
    path.write_text(json.dumps(record | more), encoding="utf-8")


def with_iptc(path, records):
    data = b"".join(struct.pack(">BBBH", 0x1C, 2, number, len(value)) + value for number, value in records.items())
    block = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + struct.pack(">I", len(data)) + data + b"\0" * (len(data) % 2)
    path.write_bytes(b"\xff\xd8\xff\xed" + struct.pack(">H", len(block) + 2) + block + path.read_bytes()[2:])
    return path


@pytest.mark.parametrize(
    ("original", "digitised", "typed", "taken"),
    [
        (None, None, "2021-07-04T18:30:05+02:00", "2021-07-04T18:30:05"),
        (SCANNED, SCANNED, "1966", "1966"),
        (None, SCANNED, "1971-06", "1971-06"),
        (SCANNED, None, "1983-12-24", "1983-12-24"),
        ("1975:08:01 10:00:00", SCANNED, "2019-02-03T21:00:00", "1975-08-01T10:00:00"),  # the owner set the EXIF
        (SCANNED, SCANNED, "2019-02-03", "2019-02-03T21:00:00"),
        (SCANNED, SCANNED, "2019-02-03T20:00:00Z", "2019-02-03T21:00:00"),
    ],
)
def test_the_owners_date_beats_the_machines(tmp_path, original, digitised, typed, taken):
    exif = Image.Exif()
    dates = {Base.DateTimeOriginal: original, Base.DateTimeDigitized: digitised}
    exif.get_ifd(IFD.Exif).update({tag: date for tag, date in dates.items() if date})
    assert read(make_photo(tmp_path / "a.jpg", exif=exif, xmp=xmp({"ps:DateCreated": typed}))).iso_date == taken


def test_a_dateline_claims_no_more_than_is_known(tmp_path):
    dates = ["1966", "1971-06"]
    old, new = (read(make_photo(tmp_path / f"{d}.jpg", xmp=xmp({"ps:DateCreated": d}))) for d in dates)
    assert (dateline([old]), dateline([old, new])) == ("1966", "1966 – June 1971")


def test_a_date_in_a_scans_name_beats_the_scanners(tmp_path):
    path = make_photo(tmp_path / "1974-08-10 beach.jpg", xmp=xmp({"xmp:CreateDate": "2019-02-03T21:00:00"}))
    assert read(path).iso_date == "1974-08-10"


@pytest.mark.parametrize(("software", "taken"), [("v1.0", "2019-02-03T21:00:00"), ("GIMP 2.10", "")])
def test_a_plain_date_counts_unless_an_editor_wrote_it(tmp_path, software, taken):
    exif = Image.Exif()
    exif.update({Base.Model: "One", Base.DateTime: SCANNED, Base.Software: software})
    assert read(make_photo(tmp_path / "a.jpg", exif=exif)).iso_date == taken


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "heic", "avif", "gif", "dng"])
@pytest.mark.parametrize("latitude", ["41,53.412N", "41,53,24.72N", "41.8902"])
def test_xmp_inside_any_format(tmp_path, suffix, latitude):
    packet, path = xmp({"exif:GPSLatitude": latitude, "exif:GPSLongitude": "12,29.532E"}), tmp_path / f"a.{suffix}"
    (chunks := PngImagePlugin.PngInfo()).add_itxt("XML:com.adobe.xmp", packet.decode())
    if suffix == "dng":
        path.write_bytes(make_raw(path).read_bytes() + packet)
    else:
        make_photo(path, xmp=packet, pnginfo=chunks, tiffinfo={Base.XMLPacket: packet})
        path.write_bytes(path.read_bytes() + packet * (suffix == "gif"))
    assert read(path).position == pytest.approx(ROME)


@pytest.mark.parametrize(("photo", "sidecar"), [("a.jpg", "a.xmp"), ("a.jpg", "a.jpg.xmp"), ("A.DNG", "a.XMP")])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sidecar_beats_the_file(tmp_path, photo, sidecar, encoding):
    make_raw(tmp_path / photo) if photo.endswith("DNG") else shoot(tmp_path / photo, taken=MORNING)
    packet = xmp({"exif:DateTimeOriginal": "2024-05-01T15:00:00", "xmp:Rating": "3"})
    (tmp_path / sidecar).write_text(packet.decode(), encoding=encoding)
    shot = read_shot(tmp_path / photo)
    assert (shot.photo.iso_date, shot.rating) == ("2024-05-01T15:00:00", 3)


@pytest.mark.parametrize(
    "content", [b"<x:xmpmeta", b"[1]", b'{"geoData": 3}', b"\xff\xfe\0", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>']
)
def test_a_bad_sidecar_costs_the_photo_nothing(tmp_path, content):
    for name in ("a.xmp", "a.jpg.json"):
        (tmp_path / name).write_bytes(content)
    assert read(shoot(tmp_path / "a.jpg", taken=MORNING)).taken == MORNING


LONG = "a long day at the lake with all of the cousins 01"


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a(2).jpg", "a.jpg.supplemental-metadata(2).json"),
        ("a-bearbeitet.jpg", "a.jpg.json"),
        ("a-edited(1).jpg", "a.jpg(1).json"),
        (f"{LONG[:30]}.jpg", f"{LONG[:30]}.jpg.supplementa.json"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json"),
    ],
)
def test_takeouts_names(tmp_path, photo, sidecar):
    takeout(tmp_path / sidecar, description="At last", people=[{"name": "Zoë"}])
    found = read(make_photo(tmp_path / photo))
    assert (found.iso_date, found.place) == ("2022-05-15T00:30:00+02:00", "Rome")
    assert (found.description, found.people) == ("At last", ("Zoë",))


def test_a_numbered_photo_does_not_take_its_namesakes_sidecar(tmp_path):
    takeout(tmp_path / "a.jpg.json")
    assert read(make_photo(tmp_path / "a(1).jpg")).taken is None


@pytest.mark.parametrize(("year", "taken"), [(2024, "2024-05-01T09:00:00+02:00"), (1990, "1990-05-01T09:00:00+02:00")])
def test_takeout_gives_the_cameras_time_its_offset_or_corrects_it(tmp_path, year, taken):
    takeout(tmp_path / "a.jpg.json", datetime(year, 5, 1, 7, tzinfo=UTC))
    assert read(shoot(tmp_path / "a.jpg", taken=MORNING)).iso_date == taken


def test_takeouts_trash_stays_out(tmp_path):
    for number, name in enumerate(["kept.jpg", "gone.jpg", "gone-edited.jpg", "Google Photos/Bin/b.jpg"]):
        shoot(tmp_path / name, number)
    takeout(tmp_path / "gone.jpg.json", trashed=True)
    album = gather([tmp_path])
    assert [file.name for file in album.files.values()] == ["kept.jpg"]
    assert ["trash" in file.reason for file in album.skipped] == [True] * 3


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_iptc(tmp_path, encoding):
    found = read(with_iptc(make_photo(tmp_path / "a.jpg"), {55: b"19710600", 120: "Zoë’s café".encode(encoding)}))
    assert (found.iso_date, found.description) == ("1971-06", "Zoë’s café")


@pytest.mark.parametrize(("status", "position"), [("A", (41.5, 12.25)), ("V", None)])
def test_gps_seconds_of_nothing_and_a_void_fix(tmp_path, status, position):
    exif, nothing = tags(), IFDRational(0, 0)
    exif.get_ifd(IFD.GPSInfo).update(
        {1: "N", 2: (41, 30, nothing), 3: "E", 4: (12, 15, nothing), GPS.GPSStatus: status}
    )
    assert read(make_photo(tmp_path / "a.jpg", exif=exif)).position == position


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        *((text, False) for text in ("OLYMPUS DIGITAL CAMERA", "SONY DSC", "dav", "DCIM\\100GOPRO", "IMG_0042", "  ")),
        *((text, True) for text in ("Her first camera", "Rome 2024", "cake", "We <3 it")),
    ],
)
def test_what_a_camera_wrote_is_no_caption(tmp_path, text, kept):
    exif = Image.Exif()
    exif[Base.ImageDescription] = text
    assert read(make_photo(tmp_path / "a.jpg", exif=exif)).description == text * kept


def test_captions_and_names_reach_the_story(tmp_path):
    words = '<rdf:li xml:lang="de">Kerzen</rdf:li><rdf:li xml:lang="x-default">Seven &amp; counting</rdf:li>'
    elements = (
        f"<dc:description><rdf:Alt>{words}</rdf:Alt></dc:description>"
        '<mwg:Regions><rdf:li mwg:Name="Orla" mwg:Type="Face"/><rdf:li mwg:Name="Code" mwg:Type="BarCode"/>'
        "<rdf:li><win:PersonDisplayName>Ben</win:PersonDisplayName></rdf:li></mwg:Regions>"
        "<ext:PersonInImage><rdf:Bag><rdf:li>Orla</rdf:li><rdf:li>美咲</rdf:li></rdf:Bag></ext:PersonInImage>"
        "<digiKam:TagsList><rdf:Seq><rdf:li>People/Unknown</rdf:li>"
        "<rdf:li>People/Kim</rdf:li></rdf:Seq></digiKam:TagsList>"
    )
    first = read(make_photo(tmp_path / "a.jpg", xmp=xmp(elements=elements)))
    wordy = read(make_photo(tmp_path / "b.jpg", 1, xmp=xmp({"dc:description": "and on " * 90})))
    one, other = edits.with_photos(new_story([first]), [wordy]).moments
    assert (one.note, one.photo.people) == ("Seven & counting", ("Orla", "Ben", "美咲", "Kim"))
    assert other.note == "and on " * 28 + "and…"
