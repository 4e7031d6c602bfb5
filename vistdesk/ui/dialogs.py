"""Ask for files, without stopping the event loop."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from vistdesk.export.formats import FORMATS

_PHOTOS = "Photos (*.jpg *.jpeg *.png *.heic *.heif *.hif *.avif *.webp *.tif *.tiff *.gif *.bmp *.mpo)"


def ask_for_photos(parent: QWidget, then: Callable[[list[Path]], object]) -> None:
    dialog = _dialog(parent, "Add Photos", QStandardPaths.StandardLocation.PicturesLocation)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.setNameFilters([_PHOTOS, "All files (*)"])
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    dialog.open()


def ask_where_to_export(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    suffixes = {f"{known.name} (*{known.suffixes[0]})": known.suffixes[0] for known in FORMATS}
    dialog = _dialog(parent, "Export Story", QStandardPaths.StandardLocation.DocumentsLocation)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(FORMATS[0].suffixes[0])
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(suffixes[name]))
    dialog.selectFile(file_name(title))
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def file_name(title: str) -> str:
    """The title without what a file system would read as a folder or an extension."""
    return " ".join(re.sub(r'[<>:"/\\|?*.~$%\x00-\x1f]', " ", title).split())[:60] or "Story"


def _dialog(parent: QWidget, caption: str, start: QStandardPaths.StandardLocation) -> QFileDialog:
    folder = Path(QStandardPaths.writableLocation(start))
    dialog = QFileDialog(parent, caption, str(folder if folder.is_dir() else Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog
