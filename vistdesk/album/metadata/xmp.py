"""Read an XMP packet, from inside a photo or from a file beside it."""

import re
from collections.abc import Iterator
from fractions import Fraction
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from vistdesk.album.metadata.facts import REJECTED, Date, Facts, Position, date_in, degrees, position_of, tidy

_SPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "lightroom": "http://ns.adobe.com/lightroom/1.0/",
    "media": "http://ns.adobe.com/xmp/1.0/DynamicMedia/",
    "iptc": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "regions": "http://www.metadataworkinggroup.com/schemas/regions/",
    "windows": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "acdsee": "http://ns.acdsee.com/regions/",
    "digikam": "http://www.digikam.org/ns/1.0/",
}
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_ENDS = (b"</x:xmpmeta>", b"</x:xapmeta>")
_PERSON = re.compile(r"(?i)(?:people|persons?)[|/](?:.*[|/])?(.+)")


def read_xmp(packet: bytes | str | None) -> Facts:
    """A packet that is not XML says nothing."""
    try:
        root = fromstring(_trimmed(packet.encode() if isinstance(packet, str) else packet or b""))
    except (ParseError, ValueError, LookupError):
        return Facts()
    # Deeper descriptions may be of other documents, such as those pasted into this one.
    tops = [top for graph in root.iter(_name("rdf:RDF")) for top in graph]

    def values(*names: str) -> list[str]:
        return [value for name in names for top in tops for value in _values(top, name)]

    def first(*names: str) -> str:
        return next(iter(values(*names)), "")

    def date(*names: str) -> Date | None:
        return next(filter(None, map(date_in, values(*names))), None)

    digitised = date("exif:DateTimeDigitized", "xmp:CreateDate")
    dates = [*filter(None, map(date, ("photoshop:DateCreated", "exif:DateTimeOriginal")))]
    # Of two dates, the owner's is the one that the machine did not stamp.
    dates.sort(key=lambda found: bool(digitised and found.precision == "time" and found.allows(digitised)))
    if len(dates) == 2 and dates[0].allows(dates[1]):
        dates.reverse()
    tagged = (_PERSON.fullmatch(tag) for tag in values("digikam:TagsList", "lightroom:hierarchicalSubject"))
    rejected = first("digikam:PickLabel") == "1" or first("media:pick") == "-1" or first("media:good") == "False"
    return Facts(
        date=dates[0] if dates else None,
        digitised=digitised,
        position=None
        if first("exif:GPSStatus") == "V"
        else _position(*(first(f"exif:GPS{axis}") + first(f"exif:GPS{axis}Ref") for axis in ("Latitude", "Longitude"))),
        description=first("dc:description", "photoshop:Headline", "dc:title"),
        people=tuple(dict.fromkeys([*_faces(root), *values("iptc:PersonInImage"), *(t[1] for t in tagged if t)])),
        rating=REJECTED if rejected else _stars(first("xmp:Rating")),
        screenshot=first("exif:UserComment") == "Screenshot",
    )


def packet_in(content: bytes) -> bytes | None:
    """XMP is made to be found by scanning, in a format that one cannot parse."""
    start = content.find(b"<x:xmpmeta")
    return content[start:] if start >= 0 else None


def _trimmed(packet: bytes) -> bytes:
    """Without the padding and leftovers that follow it."""
    if packet.startswith((b"\xff\xfe", b"\xfe\xff")):
        return packet
    for end in _ENDS:
        if end in packet:
            return packet[: packet.index(end) + len(end)].lstrip()
    return packet.strip(b"\0 \r\n\t")


def _name(name: str) -> str:
    space, _, local = name.partition(":")
    return f"{{{_SPACES[space]}}}{local}"


def _values(holder: Element, name: str) -> Iterator[str]:
    """A property is an attribute, an element or a list. Of several languages, the default comes first."""
    texts = [holder.get(_name(name))]
    for element in holder.iterfind(_name(name)):
        items = sorted(element.iter(_name("rdf:li")), key=lambda item: item.get(_LANGUAGE) != "x-default")
        texts += [item.text for item in items or [element]]
    return filter(None, (tidy(text) for text in texts if text))


def _faces(root: Element) -> Iterator[str]:
    for region in root.iter():
        yield from _values(region, "windows:PersonDisplayName")
        for space in ("regions", "acdsee"):
            if next(_values(region, f"{space}:Type"), "Face") == "Face":
                yield from _values(region, f"{space}:Name")


def _position(latitude: str, longitude: str) -> Position | None:
    """Each is as in "46,3.066N", "46,3,4N" or "-46.0511"."""

    def angle(text: str) -> float:
        numbers = text.upper().rstrip("NSEW ")
        parts = (Fraction(part) if "/" in part else part for part in numbers.replace(",", " ").split())
        return degrees(map(float, parts), text[len(numbers) :].strip())

    try:
        return position_of(angle(latitude), angle(longitude))
    except (ValueError, ArithmeticError):
        return None


def _stars(text: str) -> int | None:
    try:
        return round(float(text))
    except (ValueError, OverflowError):
        return None
