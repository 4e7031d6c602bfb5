"""The formats, each of which has a module with a function that writes a job to an output."""

import pkgutil
from dataclasses import dataclass
from pathlib import Path

from vistdesk.export.job import Job
from vistdesk.export.output import Output
from vistdesk.system.errors import VistdeskError


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    about: str
    writer: str
    """By name, since some of their libraries take a while to import."""
    options: tuple[str, ...] = ()
    """The fields of a job, and the choices kept with a story, that it heeds."""

    def write(self, job: Job, output: Output) -> None:
        pkgutil.resolve_name(f"vistdesk.export.formats.{self.writer}")(job, output)


FORMATS = (
    Format(
        "Web page",
        (".html", ".htm"),
        "One file that reads well on a phone, and prints.",
        "html:write",
        ("dedication", "date"),
    ),
    Format(
        "Photo book",
        (".pdf",),
        "A PDF with a cover, to print or to send.",
        "pdf:write",
        ("paper", "theme", "dedication", "date", "full_page", "for_print"),
    ),
    Format(
        "Film",
        (".mp4",),
        "The photos in motion, with the story read aloud.",
        "mp4:write",
        ("shape", "theme", "date", "narration", "music"),
    ),
    Format(
        "Cards",
        (".jpg", ".jpeg"),
        "For a chat: a card for each photo, or one collage.",
        "chat:write_cards",
        ("theme", "date", "collage"),
    ),
    Format("Picture", (".png",), "A long picture for each chapter.", "chat:write_strips", ("theme", "date")),
    Format(
        "Word document",
        (".docx",),
        "To edit in Word, Pages or LibreOffice.",
        "word:write",
        ("paper", "dedication", "date"),
    ),
    Format(
        "Markdown",
        (".md", ".markdown"),
        "With its photos in a folder beside it.",
        "markdown:write",
        ("dedication", "date"),
    ),
    Format("Text", (".txt",), "The words alone.", "text:write"),
    Format("Whole story", (".vistdesk",), "To stretch, steer and edit in vistdesk.", "archive:write", ("everything",)),
    Format("Graph picture", (".svg",), "The graph that planned the story, with its path.", "svg:write"),
    Format("Graph data", (".graphml",), "The same, for Gephi, yEd or networkx.", "graphml:write"),
    Format("Data", (".json",), "For programs.", "record:write", ("everything",)),
)


def format_of(target: Path) -> Format:
    for known in FORMATS:
        if target.suffix.lower() in known.suffixes:
            return known
    endings = ", ".join(known.suffixes[0] for known in FORMATS)
    raise VistdeskError(f"{target}: vistdesk cannot export that kind of file. End the name in one of {endings}.")
