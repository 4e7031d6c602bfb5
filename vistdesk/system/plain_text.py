"""Read a text file that a user brought."""

import re
import unicodedata
from pathlib import Path

import charset_normalizer

from vistdesk.system.errors import VistdeskError

_UNSEEN = re.compile("[\u200b\ufeff\x1a]")
_FORMATTED = re.compile(
    r"(?i)[\s\ufeff]*(?:(?P<rtf>\{\\rtf)|(?P<pdf>%PDF-|%!PS)"
    r"|(?P<markup><\?xml|<!doctype|<html)|(?P<mail>MIME-Version:))"
)
"""Documents that are text inside. TextEdit saves RTF unless it is told otherwise."""
_FORMATS = {
    "rtf": "rich text (RTF)",
    "pdf": "a PDF or PostScript file",
    "markup": "HTML or XML",
    "mail": "a web archive",
}


def read_plain_text(path: Path, name: str, most_bytes: int, advice: str) -> str:
    """`name` is the path as errors show it, and `advice` says what the file should be like."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise VistdeskError(f"{name}: {error.strerror}. {advice}") from error
    if len(data) > most_bytes:
        raise VistdeskError(f"{name}: it is larger than {most_bytes // 1000:,} KB, which is the limit.")
    text = charset_normalizer.from_bytes(data, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None or "\0" in str(text):
        raise VistdeskError(f"{name}: it is not plain text. {advice}")
    if formatted := _FORMATTED.match(str(text)):
        raise VistdeskError(f"{name}: it is {_FORMATS[str(formatted.lastgroup)]}, not plain text. {advice}")
    return _UNSEEN.sub("", unicodedata.normalize("NFC", str(text)))
