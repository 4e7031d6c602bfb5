"""Have Typst measure words and draw pages. It is given data, and neither a file nor a photo."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any

import msgspec
import typst

from vistdesk.export.job import Caution
from vistdesk.export.layout.page import Page, Style
from vistdesk.system.folders import resource


def widths(style: Style, pieces: Sequence[str]) -> list[float]:
    inputs = _inputs(measure=[(style, piece) for piece in pieces])
    found = typst.query(_template(), "<widths>", field="value", one=True, font_paths=_fonts(), sys_inputs=inputs)
    return msgspec.json.decode(found, type=list[float])


def as_pdf(pages: Sequence[Page], title: str, bleed: float) -> bytes:
    """Its photos are yet to be put in. The width of each one's stand-in is its number, from 1."""
    numbers = count(1)
    sheets = [
        _sheet(page)
        | {
            "colour": page.colour,
            "photos": [(next(numbers), frame.picture.name, page.bled(frame.rect, bleed)) for frame in page.frames],
        }
        for page in pages
    ]
    return _compiled(_inputs(pages=sheets, title=title, bleed=bleed), format="pdf")


def as_png(page: Page, density: float) -> bytes:
    """Its words and drawings on nothing, at `density` pixels to the millimetre."""
    return _compiled(_inputs(pages=[_sheet(page)]), format="png", ppi=density * 25.4)


def font_caution(text: str) -> list[Caution]:
    """Of characters that would come out as boxes. Typst names them only when asked for PDF/A."""
    try:
        typst.compile(b"#sys.inputs.text", font_paths=_fonts(), sys_inputs={"text": text}, pdf_standards="a-2b")
    except typst.TypstError as error:
        named = "".join(re.findall(r'the text `"(.*?)"` could not be displayed', error.diagnostic))
        missing = "".join(dict.fromkeys(re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), named)))
        if missing:
            advice = "Install one, such as Noto, and export again."
            return [Caution("font", f"No font on this computer has {missing[:20]}. {advice}")]
    return []


def _sheet(page: Page) -> dict[str, object]:
    words = [
        {
            "lines": list(zip(each.lines, each.baselines, strict=True)),
            "x": each.rect.x,
            "width": each.rect.width,
            "style": each.style,
            "colour": each.colour,
            "align": each.align,
            "leftwards": each.leftwards,
        }
        for each in page.words
    ]
    drawings = [(drawing.rect, drawing.shapes) for drawing in (*page.hairlines, *page.drawings)]
    return {
        "width": page.width,
        "height": page.height,
        "colour": "",
        "photos": [],
        "drawings": drawings,
        "words": words,
    }


def _inputs(**given: object) -> dict[str, str]:
    return {"job": msgspec.json.encode({"title": "", "bleed": 0, "pages": [], "measure": []} | given).decode()}


def _compiled(inputs: dict[str, str], **options: Any) -> bytes:
    made: bytes | list[bytes] = typst.compile(_template(), font_paths=_fonts(), sys_inputs=inputs, **options)
    return made[0] if isinstance(made, list) else made


@cache
def _template() -> bytes:
    return resource("pages.typ").read_bytes()


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[resource("fonts")])
