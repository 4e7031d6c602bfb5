"""Walk the boxes of a HEIC, an AVIF or a JPEG XL file, for what their decoders do not hand over."""

import io
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

_MAX_META = 16_000_000


class Box(NamedTuple):
    kind: bytes
    start: int
    """Of its content."""
    end: int
    """As the box says, which in a file cut short is past its end."""


def boxes(file: BinaryIO, start: int = 0, end: int | None = None) -> Iterator[Box]:
    end = file.seek(0, io.SEEK_END) if end is None else end
    while start + 8 <= end:
        file.seek(start)
        length, kind = struct.unpack(">I4s", file.read(8))
        head = 16 if length == 1 else 8
        length = int.from_bytes(file.read(8)) if length == 1 else length or end - start
        yield Box(kind, start + head, start + max(length, head))
        start += max(length, head)


def colour_space(file: BinaryIO) -> dict[str, int] | None:
    """The primaries and transfer function of the main picture, by the numbers of ITU-T H.273."""
    for kind, content in _properties(_meta(file)):
        if kind == b"colr" and content.startswith(b"nclx"):
            primaries, transfer = struct.unpack_from(">HH", content, 4)
            return {"color_primaries": primaries, "transfer_characteristics": transfer}
    return None


def picture_spans(file: BinaryIO) -> tuple[list[tuple[int, int]], bytes]:
    """Where the coded pictures lie, without the EXIF and XMP among them, and how they are turned and cropped."""
    meta = _meta(file)
    entries = _children(meta[b"iinf"], 8 if meta[b"iinf"][0] else 6)
    widths = [(entry, 4 if entry[0] > 2 else 2) for _, entry in entries]
    tags = {int.from_bytes(e[4 : 4 + w]) for e, w in widths if e[6 + w : 10 + w] in (b"Exif", b"mime", b"uri ")}
    table = io.BytesIO(meta[b"iloc"])

    def number(size: int) -> int:
        if len(content := table.read(size)) < size:
            raise EOFError
        return int.from_bytes(content)

    version = number(4) >> 24
    (offset_size, length_size), (base_size, index_size) = divmod(number(1), 16), divmod(number(1), 16)
    spans = []
    for _ in range(number(4 if version == 2 else 2)):
        item, elsewhere, _, base = number(4 if version == 2 else 2), version and number(2), number(2), number(base_size)
        for _ in range(number(2) if length_size else 0):
            _, start, length = version and number(index_size), base + number(offset_size), number(length_size)
            if item not in tags and not elsewhere:
                spans.append((start, start + length))
    return spans, b"".join(content for kind, content in _properties(meta) if kind in (b"irot", b"imir", b"clap"))


def _meta(file: BinaryIO) -> dict[bytes, bytes]:
    for box in boxes(file):
        if box.kind == b"meta":
            file.seek(box.start)
            return dict(_children(file.read(min(box.end - box.start, _MAX_META)), 4))
    return {}


def _properties(meta: dict[bytes, bytes]) -> list[tuple[bytes, bytes]]:
    return _children(dict(_children(meta.get(b"iprp", b""))).get(b"ipco", b""))


def _children(content: bytes, start: int = 0) -> list[tuple[bytes, bytes]]:
    return [(box.kind, content[box.start : box.end]) for box in boxes(io.BytesIO(content), start)]
