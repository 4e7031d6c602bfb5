"""A photo book as a PDF, and a card for each chapter as a PNG, both set by Typst. The story reaches it as data."""

import hashlib
import io
import os
import re
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import typst
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from vistdesk.export.document import Document, Picture, document_of, printable
from vistdesk.export.formats import MAKER, picture_tags
from vistdesk.export.formats.text import as_text
from vistdesk.export.job import Files, Job, Paper
from vistdesk.story.value import Story
from vistdesk.system.errors import VistdeskError
from vistdesk.system.folders import resource

_CARD_PPI = 144


def book(job: Job) -> Files:
    (pdf,) = _set("book.typ", document_of(job.story, job.copies), job.paper, job.target.parent, format="pdf")
    return {job.target: pdf}


def cards(job: Job) -> Files:
    """The first chapter's has the name that was given, and the others have their numbers added."""
    files, album = {}, hashlib.sha256(os.fsencode(job.target.name)).hexdigest()[:8]
    pngs = _set(
        "cards.typ", document_of(job.story, job.copies), job.paper, job.target.parent, format="png", ppi=_CARD_PPI
    )
    for number, png in enumerate(pngs, 1):
        path = job.target.with_stem(f"{job.target.stem}-{number}") if number > 1 else job.target
        if number > 1 and path.exists() and picture_tags(path).get("Album") != album:
            raise VistdeskError(f"{path} is another file, and chapter {number} would replace it. Choose another name.")
        tagged, tags = io.BytesIO(), PngInfo()
        tags.add_text("Software", MAKER)
        tags.add_text("Album", album)
        Image.open(io.BytesIO(png)).convert("RGB").save(tagged, "PNG", pnginfo=tags, compress_level=3)
        files[path] = tagged.getvalue()
    return dict(reversed(files.items()))


def previews(job: Job, ppi: int) -> list[bytes]:
    """Each page or card, as a PNG."""
    template = "book.typ" if job.target.suffix == ".pdf" else "cards.typ"
    return _set(template, document_of(job.story, job.copies, 800), job.paper, None, format="png", ppi=ppi)


def without_a_font(story: Story) -> str:
    """The story's characters that would come out as boxes. Typst names them only when asked for PDF/A."""
    text = printable(as_text(story))
    try:
        typst.compile(b"#sys.inputs.text", font_paths=_fonts(), sys_inputs={"text": text}, pdf_standards="a-2b")
    except typst.TypstError as error:
        named = "".join(re.findall(r'the text `"(.*?)"` could not be displayed', error.diagnostic))
        return "".join(dict.fromkeys(re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), named)))
    return ""


def _set(template: str, page: Document, paper: Paper, beside: Path | None, **options: Any) -> list[bytes]:
    """Typst reads pictures only from files. An export's go beside it, since the system's disk may be the full one."""
    with TemporaryDirectory(prefix=".vistdesk-", dir=beside) as name:
        folder = Path(name)

        def filed(picture: Picture) -> dict[str, object]:
            path = folder / f"{id(picture)}.jpg"
            path.write_bytes(picture.jpeg)
            return {"file": path.name, "shape": picture.width / picture.height}

        parts = [
            {
                "heading": part.heading,
                "dateline": part.dateline,
                "passages": [
                    filed(p.picture) | {"caption": p.caption, "text": p.text, "companions": [*map(filed, p.companions)]}
                    for p in part.passages
                ],
            }
            for part in page.parts
        ]
        story = {"title": page.title, "dateline": page.dateline, "parts": parts, "paper": paper}
        (folder / "story.json").write_bytes(msgspec.json.encode(story))
        for source in (template, "passages.typ"):
            (folder / source).write_bytes(resource(source).read_bytes())
        made: bytes | list[bytes] = typst.compile(folder / template, root=folder, font_paths=_fonts(), **options)
    return made if isinstance(made, list) else [made]


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()
