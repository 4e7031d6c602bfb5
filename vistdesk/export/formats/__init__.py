"""Export a story in the format that a file's extension names."""

import pkgutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from vistdesk.export.job import Files, Job
from vistdesk.system.atomic import write_all
from vistdesk.system.errors import VistdeskError

MAKER = "vistdesk"
"""A picture's Software tag, by which an older export is told from a photo."""


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    about: str
    renderer: str
    """By name, since some of their libraries take a while to import."""
    private: bool = False
    """Whether it holds the photos' paths and GPS positions."""
    typeset: bool = False
    """Whether it is drawn with this computer's fonts."""

    def render(self, job: Job) -> Files:
        render: Callable[[Job], Files] = pkgutil.resolve_name(f"vistdesk.export.formats.{self.renderer}")
        return render(job)


FORMATS = (
    Format("Web page", (".html", ".htm"), "One file that reads well on a phone, and prints.", "html:render"),
    Format("Photo book", (".pdf",), "A PDF with a cover, to print or to send.", "typeset:book", typeset=True),
    Format("Picture", (".png",), "To post in a chat: one for each chapter.", "typeset:cards", typeset=True),
    Format("Word document", (".docx",), "To edit in Word, Pages or LibreOffice.", "word:render"),
    Format("Markdown", (".md", ".markdown"), "With its photos in a folder beside it.", "markdown:render"),
    Format("Text", (".txt",), "The words alone.", "text:render"),
    Format("Whole story", (".vistdesk",), "To edit in vistdesk on another computer.", "archive:render", private=True),
    Format("Graph picture", (".svg",), "The graph that planned the story, with its path.", "svg:render"),
    Format("Graph data", (".graphml",), "The same, for Gephi, yEd or networkx.", "graphml:render"),
    Format("Data", (".json",), "For programs.", "record:render", private=True),
)


def format_of(target: Path) -> Format:
    for known in FORMATS:
        if target.suffix.lower() in known.suffixes:
            return known
    endings = ", ".join(known.suffixes[0] for known in FORMATS)
    raise VistdeskError(f"{target}: vistdesk cannot export that kind of file. End the name in one of {endings}.")


def export(job: Job) -> list[Path]:
    """Write the story at its current length, and give the files. Older ones stay until all the new are whole."""
    chosen, target = format_of(job.target), job.target
    try:
        if not target.parent.is_dir():
            raise VistdeskError(f"{target}: there is no folder {target.parent}.")
        files = chosen.render(job)
        for path in files:
            if path.is_dir() or (path.suffix.lower() != ".jpg" and picture_tags(path).get("Software", MAKER) != MAKER):
                kind = "folder" if path.is_dir() else "photo, which vistdesk never replaces"
                raise VistdeskError(f"{path} is a {kind}. Choose another name.")
        write_all(files)
    except OSError as error:
        raise VistdeskError(f"{target} could not be written: {error.strerror}. Choose another place.") from error
    return list(files)


def whereabouts(job: Job, files: list[Path]) -> str:
    return f"{job.target}, with {len(files) - 1} more beside it" if len(files) > 1 else str(job.target)


def caution(job: Job) -> str:
    """What the user should know before they send the file, if anything."""
    chosen = format_of(job.target)
    if chosen.private:
        where = " and the GPS positions where they were taken" * any(photo.position for photo in job.story.photos)
        return f"This file holds the paths of your photos{where}."
    if chosen.typeset:
        from vistdesk.export.formats.typeset import without_a_font

        if missing := without_a_font(job.story):
            return f"No font on this computer has {missing[:20]}. Install one, such as Noto, and export again."
    return ""


def picture_tags(path: Path) -> dict[Any, Any]:
    """Empty for what is no picture."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with Image.open(path) as picture:
                return {"Software": "", **picture.info}
    return {}
