"""Files as cameras write them: scenes, tags, and RAW."""

from datetime import datetime, timedelta

import numpy as np
from PIL import Image, ImageDraw, TiffImagePlugin
from PIL.ExifTags import IFD, Base

from tests.scripted import make_photo

ROME, FLORENCE, SIENA = (41.8902, 12.4922), (43.7731, 11.2560), (43.3183, 11.3317)
MORNING = datetime(2024, 5, 1, 9)


def tags(taken=None, position=None, offset=""):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(IFD.Exif).update(
            {Base.DateTimeOriginal: f"{taken:%Y:%m:%d %H:%M:%S}", Base.OffsetTimeOriginal: offset}
        )
    if position:
        north, east = position
        exif.get_ifd(IFD.GPSInfo).update(
            enumerate(("NS"[north < 0], (abs(north), 0, 0), "EW"[east < 0], (abs(east), 0, 0)), 1)
        )
    return exif


def scene(number, shift=0):
    """A sharp picture with colours and shapes of its own, seen from `shift` pixels aside."""
    rng = np.random.default_rng(number)
    colours = [tuple(colour) for colour in rng.integers(0, 256, (3, 3)).tolist()]
    picture = Image.new("RGB", (400, 300), colours[0])
    pen = ImageDraw.Draw(picture)
    for i, (x, y, width, height) in enumerate(rng.integers(0, (400, 300, 90, 70), (60, 4)).tolist()):
        pen.rectangle((x + shift, y, x + shift + width, y + height), colours[i % 3], ("black", "white")[i % 2])
    return picture


def make_bursts(folder, scenes=6, shots=4):
    """Bursts twenty minutes apart, named SCENE-SHOT.jpg."""
    folder.mkdir()
    for number in range(scenes):
        for shot in range(shots):
            taken = MORNING + timedelta(minutes=20 * number, seconds=shot)
            scene(number, 2 * shot).save(folder / f"{number}-{shot}.jpg", quality=90, exif=tags(taken))
    return folder


def make_trip(folder):
    """Forty photos over three days, each in another town."""
    folder.mkdir()
    for i in range(40):
        day, step = divmod(i, 14)
        taken = MORNING + timedelta(days=day, minutes=25 * step)
        make_photo(folder / f"{i:02}.jpg", i, exif=tags(taken, (ROME, FLORENCE, SIENA)[day]))
    return folder


def make_raw(path, orientation=1):
    """A DNG of 96 by 64 sensor pixels, without a preview: red in the top left corner, and dark elsewhere."""
    sensor = np.full((64, 96), 2000, np.uint16)
    sensor[:32:2, :32:2] = 60000
    directory = TiffImagePlugin.ImageFileDirectory_v2()
    for tag, kind, value in [
        (Base.DNGVersion, 1, b"\1\4\0\0"),
        (Base.PhotometricInterpretation, 3, 32803),
        (Base.CFARepeatPatternDim, 3, (2, 2)),
        (33422, 1, b"\0\1\1\2"),  # the CFA pattern: red, green, green, blue
        (Base.Make, 2, "Pinhole"),
        (Base.Model, 2, "One"),
        (Base.Orientation, 3, orientation),
        (Base.DateTime, 2, "2024:05:01 09:00:00"),
    ]:
        directory.tagtype[tag], directory[tag] = kind, value
    Image.fromarray(sensor).save(path, "TIFF", tiffinfo=directory)
    return path


def xmp(attributes=None, elements=""):
    spaces = {
        "exif": "http://ns.adobe.com/exif/1.0/",
        "xmp": "http://ns.adobe.com/xap/1.0/",
        "ps": "http://ns.adobe.com/photoshop/1.0/",
        "dc": "http://purl.org/dc/elements/1.1/",
        "ext": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
        "mwg": "http://www.metadataworkinggroup.com/schemas/regions/",
        "win": "http://ns.microsoft.com/photo/1.2/t/Region#",
        "digiKam": "http://www.digikam.org/ns/1.0/",
    }
    pairs = {f"xmlns:{prefix}": space for prefix, space in spaces.items()} | (attributes or {})
    head = " ".join(f'{name}="{value}"' for name, value in pairs.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f"<rdf:Description {head}>{elements}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def shoot(path, number=0, taken=None, position=None, offset="", camera="", **options):
    """A scene as a camera saves it."""
    exif = tags(taken, position, offset)
    if camera:
        exif[Base.Model] = camera
    path.parent.mkdir(parents=True, exist_ok=True)
    (scene(number) if isinstance(number, int) else number).save(path, exif=exif.tobytes(), **options)
    return path


def showing(number, colour):
    """A scene with a colour at its middle, which is what the scripted image-text model goes by."""
    picture = scene(number)
    picture.paste(colour, (190, 140, 210, 160))
    return picture


def make_roll(folder):
    """Half a year at home in Rome, with a weekend in Tuscany, a birthday and Christmas among the weekly snaps."""
    snaps = [(datetime(2024, 7, 3, 12) + timedelta(weeks=week), ROME, "") for week in range(25)]
    for start, position, words in [
        (datetime(2024, 9, 7, 10), FLORENCE, ""),
        (datetime(2024, 9, 8, 10), SIENA, ""),
        (datetime(2024, 10, 12, 15), ROME, "Orla's birthday"),
        (datetime(2024, 12, 25, 9), None, ""),
    ]:
        snaps += [(start + timedelta(minutes=20 * i), position, words * (i == 2)) for i in range(7)]
    for i, (taken, position, words) in enumerate(snaps):
        packet = xmp({"dc:description": words, "xmp:Rating": 5 * (i == 27)})
        shoot(folder / f"IMG_{i:04}.jpg", i, taken, position, camera="One", xmp=packet)
    return folder
