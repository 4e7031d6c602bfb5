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
ALL_FILES = "All files (*)"
_Mode = QFileDialog.FileMode
_Usual = QStandardPaths.StandardLocation


def ask_for_photos(parent: QWidget, then: Callable[[list[Path]], object], folder: Path | None) -> None:
    dialog = file_dialog(parent, "Add Photos", _PHOTOS, ALL_FILES, start=folder or _Usual.PicturesLocation)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    _ask(dialog, _Mode.ExistingFiles, then)


def ask_for_folder(parent: QWidget, then: Callable[[list[Path]], object], folder: Path | None) -> None:
    _ask(file_dialog(parent, "Add Folder", start=folder or _Usual.PicturesLocation), _Mode.Directory, then)


def ask_for_relations(parent: QWidget, then: Callable[[Path], object]) -> None:
    sheets = "Rows of subject, relation, object (*.csv *.CSV *.tsv *.TSV *.txt)"
    ask_to_open(file_dialog(parent, "Add Linking Ideas", sheets, ALL_FILES), then)


def ask_for_stories(parent: QWidget, then: Callable[[list[Path]], object]) -> None:
    _ask(file_dialog(parent, "Import Story", "Stories (*.vistdesk *.VISTDESK)"), _Mode.ExistingFiles, then)


def ask_for_music(parent: QWidget, then: Callable[[Path], object]) -> None:
    music = "Music (*.mp3 *.m4a *.wav *.flac *.ogg *.opus *.aac *.aiff *.wma)"
    ask_to_open(file_dialog(parent, "Add Music", music, ALL_FILES, start=_Usual.MusicLocation), then)


def ask_where_to_export(parent: QWidget, title: str, chosen: Format, then: Callable[[Path], object]) -> None:
    suffix = chosen.suffixes[0]
    ask_to_save(file_dialog(parent, "Export Story", f"{chosen.name} (*{suffix})"), file_name(title), suffix, then)


def ask_to_open(dialog: QFileDialog, then: Callable[[Path], object]) -> None:
    _ask(dialog, _Mode.ExistingFile, lambda paths: then(paths[0]))


def ask_to_save(dialog: QFileDialog, name: str, suffix: str, then: Callable[[Path], object]) -> None:
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name + suffix)
    _ask(dialog, _Mode.AnyFile, lambda paths: then(paths[0]))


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


def file_dialog(
    parent: QWidget | None, caption: str, *filters: str, start: Path | _Usual = _Usual.DocumentsLocation
) -> QFileDialog:
    folder = start if isinstance(start, Path) else Path(QStandardPaths.writableLocation(start))
    dialog = QFileDialog(parent, caption, str(folder if folder.is_dir() else Path.home()), ";;".join(filters))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, parent is not None)
    return dialog


def _ask(dialog: QFileDialog, mode: _Mode, then: Callable[[list[Path]], object]) -> None:
    dialog.setFileMode(mode)
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    dialog.open()
