"""Know a photo by its coded picture, so that new tags do not make it another photo."""

import hashlib
import io
import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from PIL.ExifTags import Base

from vistdesk.album.read import boxes

Span = tuple[int, int]

_PIECES, _PIECE = 5, 65_536
_SAMPLED = {"JPEG", "MPO", "HEIF", "AVIF", "RAW"}
"""Lossy and RAW formats, where another picture changes the length or bytes all over."""
_PNG, _WEBP = {b"IHDR", b"PLTE", b"tRNS", b"IDAT"}, {b"VP8 ", b"VP8L", b"ALPH", b"ANMF"}
_START_OF_SCAN = 0xDA


def picture_digest(path: Path, kind: str, tags: Mapping[int, Any], look: bytes = b"") -> str:
    """Of all its bytes or, to spare reading a whole card, of their number and of pieces from end to end.

    `kind` is Pillow's name for the format, or RAW. `look` is what else decides how it is shown.
    """
    with path.open("rb") as file:
        size, spans = file.seek(0, io.SEEK_END), []
        with suppress(LookupError, ValueError, TypeError, EOFError, struct.error):
            if kind in ("HEIF", "AVIF"):
                spans, look = (found := boxes.picture_spans(file))[0], look + found[1]
            else:
                spans = list(_spans(file, size, kind, tags))
        spans = [(start, min(end, size)) for start, end in spans if 0 <= start < min(end, size)]
        if not 0 < sum(end - start for start, end in spans) <= size:
            spans = [(0, size)]
        total = sum(end - start for start, end in spans)
        digest = hashlib.sha256(total.to_bytes(8) + look)
        if kind in _SAMPLED and total > 2 * _PIECES * _PIECE:
            firsts = [(total - _PIECE) * i // (_PIECES - 1) for i in range(_PIECES)]
            spans = [piece for first in firsts for piece in _within(spans, first, first + _PIECE)]
        for start, end in spans:
            file.seek(start)
            for reached in range(start, end, _PIECE):
                digest.update(file.read(min(_PIECE, end - reached)))
    return digest.hexdigest()[:32]


def _within(spans: list[Span], first: int, last: int) -> Iterator[Span]:
    """The part from `first` to `last` of the spans laid end to end."""
    for start, end in spans:
        if first < end - start and last > 0:
            yield start + max(first, 0), min(start + last, end)
        first, last = first - (end - start), last - (end - start)


def _spans(file: BinaryIO, size: int, kind: str, tags: Mapping[int, Any]) -> Iterator[Span]:
    def read(start: int, layout: str) -> tuple[Any, ...]:
        file.seek(start)
        return struct.unpack(layout, file.read(struct.calcsize(layout)))

    if kind in ("JPEG", "MPO"):
        start = 2
        while (segment := read(start, ">BBH"))[:2] != (0xFF, _START_OF_SCAN):
            if segment[0] != 0xFF:
                raise ValueError
            if segment[1] < 0xE0:  # the others hold tags and comments
                yield start, start + 2 + segment[2]
            start += 1 if segment[1] == 0xFF else 2 + segment[2]
        yield start, size
    elif kind == "PNG":
        start = 8
        while (chunk := read(start, ">I4s"))[1] != b"IEND":
            if chunk[1] in _PNG:
                yield start + 8, start + 8 + chunk[0]
            start += 12 + chunk[0]
    elif kind == "WEBP":
        start = 12
        while start + 8 <= size:
            name, length = read(start, "<4sI")
            if name in _WEBP:
                yield start + 8, start + 8 + length
            start += 8 + length + length % 2
    elif kind == "JXL" and read(0, "2s") != (b"\xff\x0a",):
        parts = {b"jxlc": 0, b"jxlp": 4}
        yield from [(box.start + parts[box.kind], box.end) for box in boxes.boxes(file) if box.kind in parts]
    elif kind == "TIFF" or (kind == "RAW" and Base.DNGVersion in tags):  # programs leave other RAW files alone
        tiled = Base.TileOffsets in tags
        names = (Base.TileOffsets, Base.TileByteCounts) if tiled else (Base.StripOffsets, Base.StripByteCounts)
        starts, lengths = (tags[name] if isinstance(tags[name], tuple) else [tags[name]] for name in names)
        yield from [(int(start), int(start + length)) for start, length in zip(starts, lengths, strict=True)]
