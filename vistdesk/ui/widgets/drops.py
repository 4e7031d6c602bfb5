"""Tell what a drop or the clipboard holds."""

from pathlib import Path

from PySide6.QtCore import QMimeData


def files_in(data: QMimeData | None) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []


def has_photos(data: QMimeData | None) -> bool:
    return bool(files_in(data) or (data and data.hasImage()))
