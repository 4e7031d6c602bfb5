"""A .vistdesk file: a ZIP of the whole story as JSON and of its display copies."""

import errno
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from vistdesk.album.cards import card_picture
from vistdesk.album.copies import is_display_copy, without_cropped_part
from vistdesk.album.photo import readable_path
from vistdesk.export import privacy
from vistdesk.export.document import document_of
from vistdesk.export.job import Job
from vistdesk.export.output import Output
from vistdesk.export.pictures import Picture, compressed, missing_copy
from vistdesk.method.upgrade import VERSION, opened
from vistdesk.story.validate import flaw_in
from vistdesk.story.value import Story
from vistdesk.system.errors import VistdeskError

SUFFIX = ".vistdesk"
_STORY = "story.json"
_MOST_BYTES, _MOST_IN_ONE = 2_000_000_000, 16_000_000


@dataclass(frozen=True)
class _Version:
    format: int


@dataclass(frozen=True)
class _Contents(_Version):
    story: msgspec.Raw


class _Refused(Exception):
    """The message is the reason."""


class _Sipped(io.FileIO):
    """zipfile reads a table of contents in one piece, of whatever length the file claims."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MOST_IN_ONE + 1:
            raise _Refused("it holds too many files")
        return super().read(size)


def write(job: Job, output: Output) -> None:
    story = privacy.story_to_send(job)
    pictures = {each.photo.id: each for passage in document_of(story, job.copies).passages for each in passage.pictures}
    with zipfile.ZipFile(output.open(job.target), "w") as archive:
        archive.writestr(_STORY, msgspec.json.encode({"format": VERSION, "story": story}), zipfile.ZIP_DEFLATED)
        for picture in output.each(list(pictures.values())):
            archive.writestr(f"photos/{picture.photo.copy}", _copy_of(picture, job.everything))
    output.cautions += privacy.caution(job)


def _copy_of(picture: Picture, everything: bool) -> bytes:
    photo, copies = picture.photo, picture.copies
    try:
        if picture.is_card:
            return compressed(card_picture(picture.caption), None).content
        jpeg = (
            without_cropped_part(photo, copies) if photo.crop and not everything else (copies / photo.copy).read_bytes()
        )
    except OSError as error:
        raise missing_copy(photo, copies) from error
    if not is_display_copy(jpeg):
        raise missing_copy(photo, copies)
    return jpeg


def read_archive(path: Path, copies: Path) -> Story:
    """Check the file, and put its display copies in `copies`, which should be a folder of their own."""
    with _explained(path):
        if path.exists() and not path.is_file():
            raise _Refused("it is not an ordinary file")
        _limit(path.stat().st_size, _MOST_BYTES, "it")
        with _Sipped(path) as file, zipfile.ZipFile(file) as archive:
            _limit(sum(entry.file_size for entry in archive.infolist()), _MOST_BYTES, "what it holds")
            text = _member(archive, _STORY)
            if (version := msgspec.json.decode(text, type=_Version).format) > VERSION:
                raise _Refused("it was made by a newer vistdesk. Update vistdesk to open it")
            story = opened(msgspec.json.decode(text, type=_Contents).story, version)
            if flaw := flaw_in(story):
                raise _Refused(f"its story is damaged ({flaw})")
            for name in dict.fromkeys(photo.copy for photo in story.photos):
                if not is_display_copy(jpeg := _member(archive, f"photos/{name}")):
                    raise _Refused(f"its photos/{name} is damaged or too large")
                try:
                    (copies / name).write_bytes(jpeg)
                except OSError as error:
                    raise _Refused(f"its photos cannot be unpacked in {copies.parent} ({error.strerror})") from error
    return story


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        raise _Refused(f"it has no {name}")
    entry = archive.getinfo(name)
    _limit(entry.file_size, _MOST_IN_ONE, f"its {name}")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without a bound
        raise zipfile.BadZipFile
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _limit(size: int, most: int, what: str) -> None:
    if size > most:
        raise _Refused(f"{what} is larger than {most // 10**6:,} MB, which is the limit")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except _Refused as error:
        raise VistdeskError(f"{readable_path(path)} cannot be imported: {error}.") from error
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError, OverflowError) as error:
        damaged = "it is damaged, cut short or not a .vistdesk file"
        cause = error.strerror if isinstance(error, OSError) and error.errno != errno.EINVAL else ""
        raise VistdeskError(f"{readable_path(path)} cannot be imported: {cause or damaged}.") from error
