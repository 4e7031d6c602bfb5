"""The library: every story with its cover, narrowed by a search."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter, QPen, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QFrame, QLineEdit, QListView, QStyledItemDelegate, QStyleOptionViewItem

from vistdesk.album.photo import Photo
from vistdesk.library.search import Marked
from vistdesk.library.store import Entry
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.pictures import Pictures
from vistdesk.ui.widgets.theme import colours, column, icon, named, plain_label, quiet_button, row

Index = QModelIndex | QPersistentModelIndex
_COVER, _PAGE = 52, 25


class Stories(QAbstractListModel):
    """Holds the IDs that a search found, and reads a story's entry when its row is first shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.query = ""
        self.ids: list[int] = []
        self._entries: dict[int, Entry | None] = {}
        self._listed = 0

    def search(self, query: str) -> None:
        with self._session.explained():
            ids = self._session.library.find(query)
            self.beginResetModel()
            self.query, self.ids, self._entries, self._listed = query, ids, {}, min(len(ids), 4 * _PAGE)
            self.endResetModel()

    def refresh(self, story_id: int) -> None:
        if self._entries.pop(story_id, None):
            index = self.index(self.ids.index(story_id))
            self.dataChanged.emit(index, index)

    def entry(self, place: int) -> Entry | None:
        if self.ids[place] not in self._entries:
            wanted = [story_id for story_id in self.ids[place : place + _PAGE] if story_id not in self._entries]
            self._entries |= dict.fromkeys(wanted)
            with self._session.explained():
                self._entries |= {entry.id: entry for entry in self._session.library.entries(wanted, self.query)}
        return self._entries[self.ids[place]]

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else self._listed

    def canFetchMore(self, parent: Index) -> bool:
        """Qt lays out every row that it is told of, so it is told of more as the user scrolls."""
        return self._listed < len(self.ids)

    def fetchMore(self, parent: Index) -> None:
        listed = min(len(self.ids), 2 * self._listed)
        self.beginInsertRows(QModelIndex(), self._listed, listed - 1)
        self._listed = listed
        self.endInsertRows()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole) and (
            entry := self.entry(index.row())
        ):
            return ", ".join(filter(None, [entry.title.text, _facts(entry), entry.snippet.text]))
        return None


class _Covers(QStyledItemDelegate):
    def __init__(self, view: QListView, stories: Stories, pictures: Pictures) -> None:
        super().__init__(view)
        self._view, self._stories, self._pictures = view, stories, pictures

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(_COVER, max(_COVER, 3 * option.fontMetrics.height()) + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (entry := self._stories.entry(index.row())):
            return
        palette, box = colours(), QRectF(option.rect).adjusted(1, 1, -1, -1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._view.selectionModel().isSelected(index):
            painter.setPen(QPen(QColor(palette.muted)) if self._view.hasFocus() else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(palette.line))
            painter.drawRoundedRect(box, 9, 9)
        cover = QRectF(box.left() + 6, round(box.center().y() - _COVER / 2), _COVER, _COVER)
        self._pictures.paint(painter, Photo(entry.cover.stem, "", 1, 1, turns=entry.cover_turns), cover)
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        lines = [(entry.title, bold, palette.ink), (Marked(_facts(entry)), option.font, palette.muted)]
        lines += [(entry.snippet, option.font, palette.muted)] if entry.snippet.text else []
        height = option.fontMetrics.height()
        for i, (line, font, colour) in enumerate(lines):
            painter.setPen(QColor(colour))
            corner = QPointF(cover.right() + 10, box.center().y() + (i - len(lines) / 2) * height)
            _draw_line(painter, line, font, corner, int(box.right() - corner.x()) - 4)
        painter.restore()


def _facts(entry: Entry) -> str:
    return f"{entry.day.day} {entry.day:%b %Y} · No. {entry.id}"


def _draw_line(painter: QPainter, line: Marked, font: QFont, corner: QPointF, width: int) -> None:
    layout = QTextLayout(QFontMetrics(font).elidedText(line.text, Qt.TextElideMode.ElideRight, width), font)
    look = QTextCharFormat()
    look.setForeground(QColor(colours().ink))
    look.setBackground(QColor(colours().found))
    ranges = []
    for hit in line.hits:
        start, end = (len(line.text[:place].encode("utf-16-le")) // 2 for place in hit)  # as Qt counts
        ranges.append(found := QTextLayout.FormatRange())
        found.start, found.length, found.format = start, end - start, look
    layout.setFormats(ranges)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    layout.draw(painter, corner)


class Sidebar(QFrame):
    def __init__(self, session: Session, pictures: Pictures) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(256)
        self._session = session
        self._following = False
        self.new = quiet_button("New Story", "add")
        self.search = named(
            QLineEdit(placeholderText="Search", clearButtonEnabled=True, maxLength=200), "Search stories"
        )
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition).setText("Search")
        self.search.setAcceptDrops(False)  # so that dropped photos reach the window
        self.search.installEventFilter(self)
        self.stories = Stories(session)
        self.list = named(QListView(uniformItemSizes=True), "Stories")
        self.list.setModel(self.stories)
        self.list.setItemDelegate(_Covers(self.list, self.stories, pictures))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.nothing = plain_label("nothing", wrap=True)
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        top = row(plain_label("section", "Stories"), None, self.new)
        self.setLayout(
            column(top, self.search, self.nothing, self.list, spacing=8, margins=(12, 18, 12, 4), wide=self.list)
        )
        self.search.textChanged.connect(self.show_library)
        self.list.selectionModel().selectionChanged.connect(self._choose)
        pictures.loaded.connect(self.list.viewport().update)
        session.library_changed.connect(self.show_library)
        session.autosave.saved.connect(self.stories.refresh)
        session.changed.connect(self._follow)

    def show_library(self) -> None:
        self.stories.search(self.search.text())
        self.nothing.setText("No story matches." if self.search.text().strip() else "Your stories will be kept here.")
        self.nothing.setVisible(not self.stories.ids)
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """From the search field, Enter and Down go to the first story found, and Escape clears it."""
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.stories.ids:
                self._session.open(self.stories.ids[0])
                self.list.setFocus()
                return True
            if event.key() == Qt.Key.Key_Escape:
                self.search.clear()
        return False

    def _follow(self) -> None:
        listed, story_id = self.stories.ids[: self.stories.rowCount()], self._session.story_id
        wanted = [self.stories.index(listed.index(story_id))] if story_id in listed else []
        if self.list.selectionModel().selectedIndexes() != wanted:
            self._following = True
            self.list.clearSelection()
            for index in wanted:
                self.list.setCurrentIndex(index)
            self._following = False

    def _choose(self) -> None:
        if not self._following:
            for index in self.list.selectionModel().selectedIndexes():
                self._session.open(self.stories.ids[index.row()])
