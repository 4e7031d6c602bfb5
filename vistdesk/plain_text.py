"""Read a text file that a user brought."""

import re
import unicodedata
from pathlib import Path

import charset_normalizer

from vistdesk.system.errors import VistdeskError

_UNSEEN = re.compile("[\u200b\ufeff\x1a]")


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
    return _UNSEEN.sub("", unicodedata.normalize("NFC", str(text)))
