"""Export a story in the format that a file's extension names."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from vistdesk.atomic import write_atomically
from vistdesk.errors import VistdeskError
from vistdesk.export import html, markdown
from vistdesk.story.value import Story


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    render: Callable[[Story, Path, Path], dict[Path, bytes]]
    """Gives the files to write, the one that the user named last."""


FORMATS = (
    Format("Web page", (".html", ".htm"), html.render),
    Format("Markdown", (".md", ".markdown"), markdown.render),
)


def format_of(target: Path) -> Format | None:
    return next((known for known in FORMATS if target.suffix.lower() in known.suffixes), None)


def export(story: Story, copies: Path, target: Path) -> None:
    """Write the story at its current length. An older file stays until the new one is whole."""
    chosen = format_of(target)
    if not chosen:
        endings = " or ".join(known.suffixes[0] for known in FORMATS)
        raise VistdeskError(f"{target}: vistdesk cannot export that kind of file. End the name in {endings}.")
    try:
        if not target.parent.is_dir():
            raise VistdeskError(f"{target}: there is no folder {target.parent}.")
        for path, content in chosen.render(story, copies, target).items():
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, content)
    except OSError as error:
        raise VistdeskError(f"{target} could not be written: {error.strerror}. Choose another place.") from error
