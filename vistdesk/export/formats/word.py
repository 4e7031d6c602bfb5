"""A Word document, in named styles so that it is easy to change."""

import io
from datetime import UTC, datetime
from itertools import groupby
from typing import Any
from unicodedata import bidirectional

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Cm, Mm, Pt, RGBColor

from vistdesk.export.document import document_of
from vistdesk.export.job import PAPER_SIZES, Job
from vistdesk.export.output import Output
from vistdesk.export.pictures import Jpeg

_LEFTWARDS = ("R", "AL")
_MARGIN, _TALLEST, _COMPANION = 2.3, 8.2, 4.6
"""In centimetres."""
_INK, _MUTED = RGBColor(0x26, 0x22, 0x1D), RGBColor(0x6F, 0x67, 0x5C)


def write(job: Job, output: Output) -> None:
    page, document = document_of(job.story, job.copies), _empty(job)
    document.core_properties.title = page.title[:255]
    document.add_paragraph(page.title, "Title")
    if page.dateline:
        document.add_paragraph(page.dateline, "Subtitle")
    if page.dedication:
        document.add_paragraph(page.dedication, "Subtitle")
    made = map(page.jpegs, output.each(page.passages))
    for number, part in enumerate(page.parts):
        if part.heading:
            document.add_paragraph(part.heading, "Heading 1").paragraph_format.page_break_before = number > 0
        if part.dateline:
            document.add_paragraph(part.dateline, "Subtitle")
        for passage, (jpeg, *others) in zip(part.passages, made, strict=False):
            width = PAPER_SIZES[job.paper][0] / 10 - 2 * _MARGIN
            _place(document.add_paragraph(style="Photo"), jpeg, width, _TALLEST, passage.picture.name)
            if passage.companions:
                row = document.add_paragraph(style="Photo")
                for companion, other in zip(passage.companions, others, strict=True):
                    _place(row, other, _COMPANION, _COMPANION * 0.6, companion.name)
                    row.add_run(" ")
            document.add_paragraph(passage.text, "Body Text")
    for paragraph in document.paragraphs:
        if any(bidirectional(letter) in _LEFTWARDS for letter in paragraph.text):
            _mark_directions(paragraph)
    document.save(content := io.BytesIO())  # it would leave a file half closed if the disk filled up
    output.put(job.target, content.getvalue())


def _mark_directions(paragraph: Any) -> None:
    """Word takes a run's direction from its mark, and not from its letters."""
    text = paragraph.text
    strong = [kind in _LEFTWARDS if kind in ("L", *_LEFTWARDS) else None for kind in map(bidirectional, text)]
    base = next(way for way in strong if way is not None)

    def runs_leftwards(i: int) -> bool:
        """A space, a digit or a mark goes with the letters on both its sides, and between two ways with the whole."""
        before = next((way for way in strong[i::-1] if way is not None), base)
        after = next((way for way in strong[i:] if way is not None), base)
        return before if before == after or bidirectional(text[i]) == "NSM" else base

    paragraph.clear()
    for leftwards, places in groupby(range(len(text)), runs_leftwards):
        paragraph.add_run("".join(text[i] for i in places)).font.rtl = leftwards or None
    if base:
        paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))


def _empty(job: Job) -> Any:
    document: Any = Document()
    facts, section = document.core_properties, document.sections[0]
    package = document.part.package
    del package.rels[next(key for key, part in package.rels.items() if part.reltype.endswith("/thumbnail"))]
    facts.author = facts.comments = facts.last_modified_by = ""
    facts.created = facts.modified = datetime.now(UTC)
    section.page_width, section.page_height = map(Mm, PAPER_SIZES[job.paper])
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(_MARGIN)
    document.styles.add_style("Photo", WD_STYLE_TYPE.PARAGRAPH)
    for name, size, after, colour in [
        ("Title", 28, 6, _INK),
        ("Subtitle", 11, 14, _MUTED),
        ("Heading 1", 18, 4, _INK),
        ("Photo", 12, 6, _INK),
        ("Body Text", 12.5, 18, _INK),
    ]:
        style = document.styles[name]
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr"):  # the theme's fonts would win over ours
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.color.rgb, style.font.bold = "Georgia", Pt(size), colour, False
        layout = style.paragraph_format
        layout.alignment, layout.space_after = WD_ALIGN_PARAGRAPH.CENTER, Pt(after)
        layout.keep_together, layout.keep_with_next = True, name != "Body Text"
    return document


def _place(paragraph: Any, picture: Jpeg, width: float, height: float, name: str) -> None:
    scale = min(width / picture.width, height / picture.height)
    shape = paragraph.add_run().add_picture(
        io.BytesIO(picture.content), Cm(scale * picture.width), Cm(scale * picture.height)
    )
    shape._inline.docPr.set("descr", name)
