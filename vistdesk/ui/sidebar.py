"""The saved stories."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QVBoxLayout,
)

from vistdesk.library.store import Entry
from vistdesk.ui.look import plain_label
from vistdesk.ui.pictures import Pictures

_ENTRY = Qt.ItemDataRole.UserRole
_COVER = 44


class _CoverDelegate(QStyledItemDelegate):
    """Paints a row's cover when the row is on screen, so that a long library decodes only those."""

    def __init__(self, pictures: Pictures, parent: QListWidget) -> None:
        super().__init__(parent)
        self._pictures = pictures

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
        option.decorationSize = QSize(_COVER, _COVER)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        box = QRectF(option.rect.left() + 6, option.rect.center().y() - _COVER // 2 + 1, _COVER, _COVER)
        self._pictures.paint(painter, index.data(_ENTRY).cover, box)


class Sidebar(QFrame):
    chosen = Signal(int)

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(248)
        self.new = QPushButton("New Story")
        self.stories = QListWidget()
        self.stories.setAccessibleName("Saved stories")
        self.stories.setUniformItemSizes(True)
        self.stories.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.stories.setItemDelegate(_CoverDelegate(pictures, self.stories))
        self.stories.itemSelectionChanged.connect(self._choose)
        pictures.loaded.connect(self.stories.viewport().update)
        self._rows: dict[int | None, int] = {}
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 16, 12, 8)
        column.addWidget(self.new)
        column.addWidget(plain_label("section", "Saved stories"))
        column.addWidget(self.stories)

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self._rows = {entry.id: row for row, entry in enumerate(entries)}
        with QSignalBlocker(self.stories):
            self.stories.clear()
            for entry in entries:
                item = QListWidgetItem(f"{entry.title}\n{entry.created.day} {entry.created:%b %Y}", self.stories)
                item.setData(_ENTRY, entry)

    def select(self, story_id: int | None) -> None:
        with QSignalBlocker(self.stories):
            self.stories.setCurrentRow(self._rows.get(story_id, -1))

    def _choose(self) -> None:
        for item in self.stories.selectedItems():
            self.chosen.emit(item.data(_ENTRY).id)
