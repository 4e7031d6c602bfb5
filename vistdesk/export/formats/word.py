"""A Word document, in named styles so that it is easy to change."""

import io
from datetime import UTC, datetime
from typing import Any
from unicodedata import bidirectional

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Cm, Pt, RGBColor

from vistdesk.export.document import Picture, document_of
from vistdesk.export.job import Files, Job

_PAPERS = {"a4": (21.0, 29.7), "letter": (21.59, 27.94)}
_MARGIN, _TALLEST, _COMPANION = 2.3, 8.2, 4.6
"""In centimetres."""
_INK, _MUTED = RGBColor(0x26, 0x22, 0x1D), RGBColor(0x6F, 0x67, 0x5C)


def render(job: Job) -> Files:
    page, document = document_of(job.story, job.copies), _empty(job)
    document.core_properties.title = page.title[:255]
    document.add_paragraph(page.title, "Title")
    if page.dateline:
        document.add_paragraph(page.dateline, "Subtitle")
    for number, part in enumerate(page.parts):
        if part.heading:
            document.add_paragraph(part.heading, "Heading 1").paragraph_format.page_break_before = number > 0
        if part.dateline:
            document.add_paragraph(part.dateline, "Subtitle")
        for passage in part.passages:
            width = _PAPERS[job.paper][0] - 2 * _MARGIN
            _place(document.add_paragraph(style="Photo"), passage.picture, width, _TALLEST, passage.caption)
            if passage.companions:
                row = document.add_paragraph(style="Photo")
                for companion in passage.companions:
                    _place(row, companion, _COMPANION, _COMPANION * 0.6, "")
                    row.add_run(" ")
            document.add_paragraph(passage.text, "Body Text")
    for paragraph in document.paragraphs:
        if next((kind for kind in map(bidirectional, paragraph.text) if kind in ("L", "R", "AL")), "L") != "L":
            paragraph._p.get_or_add_pPr().append(OxmlElement("w:bidi"))
    content = io.BytesIO()
    document.save(content)
    return {job.target: content.getvalue()}


def _empty(job: Job) -> Any:
    document: Any = Document()
    facts, section = document.core_properties, document.sections[0]
    package = document.part.package
    del package.rels[next(key for key, part in package.rels.items() if part.reltype.endswith("/thumbnail"))]
    facts.author = facts.comments = facts.last_modified_by = ""
    facts.created = facts.modified = datetime.now(UTC)
    section.page_width, section.page_height = map(Cm, _PAPERS[job.paper])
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


def _place(paragraph: Any, picture: Picture, width: float, height: float, caption: str) -> None:
    scale = min(width / picture.width, height / picture.height)
    shape = paragraph.add_run().add_picture(
        io.BytesIO(picture.jpeg), Cm(scale * picture.width), Cm(scale * picture.height)
    )
    shape._inline.docPr.set("descr", caption)
