"""The small dialogs. None stops the event loop."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from vistdesk import __version__
from vistdesk.album.read.raw import RAW_SUFFIXES
from vistdesk.export.formats import Format
from vistdesk.system.folders import resource

_SUFFIXES = [
    *".jpg .jpeg .png .heic .heif .hif .avif .jxl .webp .tif .tiff .gif .bmp .mpo .zip".split(),
    *sorted(RAW_SUFFIXES),
]
# Some systems' dialogs mind the letter case.
_PHOTOS = f"Photos ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in _SUFFIXES)})"


def ask_for_photos(parent: QWidget, then: Callable[[list[Path]], object], folder: Path | None) -> None:
    dialog = _dialog(parent, "Add Photos", QStandardPaths.StandardLocation.PicturesLocation, folder)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilters([_PHOTOS, "All files (*)"])
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    dialog.open()


def ask_for_folder(parent: QWidget, then: Callable[[list[Path]], object], folder: Path | None) -> None:
    dialog = _dialog(parent, "Add Folder", QStandardPaths.StandardLocation.PicturesLocation, folder)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.fileSelected.connect(lambda name: then([Path(name)]))
    dialog.open()


def ask_for_relations(parent: QWidget, then: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, "Add Linking Ideas", QStandardPaths.StandardLocation.DocumentsLocation)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters(["Rows of subject, relation, object (*.csv *.CSV *.tsv *.TSV *.txt)", "All files (*)"])
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def ask_for_stories(parent: QWidget, then: Callable[[list[Path]], object]) -> None:
    dialog = _dialog(parent, "Import Story", QStandardPaths.StandardLocation.DocumentsLocation)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.setNameFilter("Stories (*.vistdesk *.VISTDESK)")
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    dialog.open()


def ask_for_music(parent: QWidget, then: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, "Add Music", QStandardPaths.StandardLocation.MusicLocation)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters(["Music (*.mp3 *.m4a *.wav *.flac *.ogg *.opus *.aac *.aiff *.wma)", "All files (*)"])
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def ask_where_to_export(parent: QWidget, title: str, chosen: Format, then: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, "Export Story", QStandardPaths.StandardLocation.DocumentsLocation)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{chosen.name} (*{chosen.suffixes[0]})")
    dialog.setDefaultSuffix(chosen.suffixes[0])
    dialog.selectFile(file_name(title) + chosen.suffixes[0])
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()


def show_unexpected(parent: QWidget, error: str, log: Path) -> None:
    """One at a time: an error in a timer or a paint event comes again and again."""
    if any(box.isVisible() for box in parent.findChildren(QMessageBox, "unexpected")):
        return
    text = f"Something went wrong. Your photos and saved stories are safe.\n\n{error}\n\nThe details are in {log}"
    box = message_box(parent, QMessageBox.Icon.Warning, text)
    box.setObjectName("unexpected")
    box.addButton("Open Log", QMessageBox.ButtonRole.ActionRole).clicked.connect(lambda: show_file(log))
    box.open()


def show_about(parent: QWidget) -> None:
    text = f"vistdesk {__version__}\n\n{resource('about.txt').read_text(encoding='utf-8').strip()}"
    box = message_box(parent, QMessageBox.Icon.NoIcon, text)
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    box.open()


def show_file(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def message_box(parent: QWidget | None, kind: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(kind, "vistdesk", text, QMessageBox.StandardButton.Close, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    if parent:
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def file_name(title: str) -> str:
    """The title without what a file system would read as a folder or an extension."""
    return " ".join(re.sub(r'[<>:"/\\|?*.~$%\x00-\x1f]', " ", title).split())[:60] or "Story"


def _dialog(
    parent: QWidget, caption: str, start: QStandardPaths.StandardLocation, folder: Path | None = None
) -> QFileDialog:
    folder = folder or Path(QStandardPaths.writableLocation(start))
    dialog = QFileDialog(parent, caption, str(folder if folder.is_dir() else Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog
