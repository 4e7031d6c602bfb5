"""Show which photos of a large album are proposed for the story, and let the user change that."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL.Image import Image
from PySide6.QtCore import QPoint, QRect, QRectF, QSignalBlocker, QSize, QStringListModel, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QListView, QPushButton, QSpinBox, QWidget

from vistdesk.album.gathering import Album, summary
from vistdesk.album.photo import Photo
from vistdesk.album.pick.meaning import Meaning, read_meanings, read_turns
from vistdesk.album.pick.picks import MAX_COMPANIONS, Selection
from vistdesk.album.pick.propose import Picker
from vistdesk.album.read.images import decoded
from vistdesk.app.requests import LookAtPhotos
from vistdesk.ui.picker.clock import cameras_of
from vistdesk.ui.state.background import Task
from vistdesk.ui.state.jobs import Jobs
from vistdesk.ui.widgets.pictures import Cells, Pictures, paint_badge
from vistdesk.ui.widgets.theme import Dialog, boxed, colours, column, named, plain_label, quiet_button, row

_PICK_CELL, _CELL = QSize(134, 122), QSize(128, 110)
_BY_LOOKS = "Without the model, these picks go by looks alone. Check them for receipts and sideways photos."


class _Tiles(QListView):
    """Some of the album's photos, each with a word on its part in the story."""

    def __init__(self, dialog: "PickerDialog", name: str, cell: QSize) -> None:
        super().__init__(uniformItemSizes=True, flow=QListView.Flow.LeftToRight)
        self.dialog = dialog
        self.places: list[int] = []
        self._names = QStringListModel(self)
        named(self, name).setModel(self._names)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(Cells(self, cell, self._draw))
        dialog.pictures.loaded.connect(self.viewport().update)

    @property
    def current(self) -> int:
        return self.places[max(self.currentIndex().row(), 0)]

    def show_places(self, places: list[int]) -> None:
        self.places = places
        self._names.setStringList([self.dialog.names[place] for place in places])

    def go_to(self, place: int) -> None:
        index = self._names.index(self.places.index(place))
        self.setCurrentIndex(index)
        self.scrollTo(index, QListView.ScrollHint.PositionAtCenter)

    def _draw(self, painter: QPainter, row: int, cell: QRectF) -> None:
        dialog, place = self.dialog, self.places[row]
        box = _fitted(dialog.photos[place], cell.adjusted(6, 6, -6, -6))
        dialog.pictures.paint(painter, dialog.photos[place], box)
        if row == self.currentIndex().row():
            painter.setPen(QPen(QColor(colours().ink if self.hasFocus() else colours().accent), 3))
            painter.drawRoundedRect(box.adjusted(-3.5, -3.5, 3.5, 3.5), 11, 11)
        paint_badge(painter, box, dialog.badge(place), strong=place in dialog.selection.picks)


class _Enlarged(QWidget):
    def __init__(self, dialog: "PickerDialog") -> None:
        super().__init__()
        self._dialog = dialog
        dialog.pictures.loaded.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        dialog, place = self._dialog, self._dialog.album.current
        box = _fitted(dialog.photos[place], QRectF(self.rect()))
        with QPainter(self) as painter:
            dialog.pictures.paint(painter, dialog.photos[place], box)
            paint_badge(painter, box, dialog.badge(place), strong=place in dialog.selection.picks)


def _fitted(photo: Photo, room: QRectF) -> QRectF:
    """The whole photo, in the middle of the room."""
    size = QSize(photo.width, photo.height).scaled(room.size().toSize(), Qt.AspectRatioMode.KeepAspectRatio)
    box = QRect(QPoint(), size.expandedTo(QSize(1, 1)))
    box.moveCenter(room.toRect().center())
    return QRectF(box)


class PickerDialog(Dialog):
    def __init__(
        self, parent: QWidget, picker: Picker, selection: Selection, room: int, jobs: Jobs, *, proposed: bool
    ) -> None:
        """`room` is how many more photos the story can hold. A selection that was only `proposed` may improve."""
        super().__init__(parent, "Choose the Photos")
        self.selection, self._picker = selection, picker
        self._room = min(room, len(picker.album.photos))
        self._proposing, self._jobs, self._untouched = Task(self), jobs, proposed
        self._count = len(selection.picks) if len(selection.picks) == room else None
        """What was asked for. With None, the picker decides."""
        self._has_model, self._may_download, self._choosing = False, True, False
        self._turned = set() if proposed else selection.shown
        """Photos that the model may not turn: it has checked them, or the user has had the chance."""
        self.photos = list(picker.album.photos)
        self.names = [Path(photo.path).name for photo in picker.album.photos]
        self.pictures = Pictures(self._open, self)
        self.picks, self.album = _Tiles(self, "Photos in the story", _PICK_CELL), _Tiles(self, "All photos", _CELL)
        self.count = named(QSpinBox(minimum=1, maximum=self._room), "How many photos")
        self.count.setKeyboardTracking(False)
        self.heading, self.about = plain_label("heading"), plain_label("hint")
        skipped = picker.examined.skipped
        self.skipped = plain_label("hint", f"Skipped {summary(skipped)}" if skipped else "", wrap=True)
        self.looking = plain_label("hint")
        self.download = plain_label("hint", wrap=True)
        self.by_looks = QPushButton("Pick by Looks", autoDefault=False)
        self.by_looks.setToolTip("Stop the download. Picks by looks alone may take a receipt, and none is turned.")
        self.bridging = QCheckBox("Add a photo between picks")
        self.bridging.setChecked(proposed)
        self.bridging.setToolTip("It is shown beside the pick before it, and gives a longer story more to tell.")
        self.clock = QPushButton("Camera Clock…", autoDefault=False)
        self.must, self.swap, self.beside, self.leave = (QPushButton(autoDefault=False) for _ in range(4))
        self.rotate = quiet_button("Rotate (R)", "rotate", labelled=False)
        self.enlarge = quiet_button("Enlarge (E)", "enlarge", labelled=False)
        self.enlarged = _Enlarged(self)
        self.use, self.cancel = QPushButton(default=True), QPushButton("Cancel", autoDefault=False)
        self._lay_out()
        self.album.show_places(list(range(len(self.names))))
        self._connect()
        self._show(selection, min(selection.picks))
        self.picks.setFocus()
        self.clock.setVisible(proposed and bool(cameras_of(picker.album)))
        if proposed:
            self._look_closer()
        self.resize(min(1120, parent.width() - 40), min(760, parent.height() - 40))

    @property
    def turned_album(self) -> Album:
        return replace(self._picker.examined, photos=tuple(self.photos))

    def badge(self, place: int) -> str:
        selection = self.selection
        if place in selection.companions:
            return f"beside {self._number(selection.companions[place])}"
        if place not in selection.picks:
            return next((f"after {self._number(p)}" for p, photo in selection.between.items() if photo == place), "")
        more = len(selection.group(place)) - 1
        return f"{self._number(place)}{' ★' if place in selection.musts else ''}{f' +{more}' if more else ''}"

    def done(self, result: int) -> None:
        self._jobs.withdraw()
        self._proposing.close()
        self.pictures.close()
        super().done(result)

    def _lay_out(self) -> None:
        self.picks.setFixedHeight(_PICK_CELL.height() + 12)
        self.picks.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.album.setWrapping(True)
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.use.setProperty("primary", True)
        self.leave.setText("Leave Out")
        for label in (self.about, self.skipped):
            label.setMinimumWidth(1)
        top = row(
            self.heading,
            self.looking,
            None,
            self.bridging,
            plain_label("hint", "How many"),
            self.count,
            spacing=10,
            margins=(6, 0, 6, 0),
        )
        buttons = self.enlarge, self.rotate, self.swap, self.beside, self.must, self.leave
        tools = row(self.about, *buttons, spacing=8, margins=(6, 0, 6, 0), wide=self.about)
        photos = column(self.enlarged, self.album, spacing=8, wide=self.enlarged)
        below = boxed(column(tools, photos, spacing=8, margins=(8, 12, 8, 8), wide=photos), "panel")
        self.enlarged.hide()
        bottom = row(
            self.skipped, self.clock, self.cancel, self.use, spacing=10, margins=(6, 4, 0, 0), wide=self.skipped
        )
        model = row(self.download, self.by_looks, spacing=10, margins=(6, 0, 0, 0), wide=self.download)
        self.setLayout(column(top, model, self.picks, below, bottom, spacing=8, margins=(20, 16, 20, 16), wide=below))

    def _connect(self) -> None:
        self.picks.selectionModel().currentChanged.connect(lambda: self.album.go_to(self.picks.current))
        self.picks.clicked.connect(lambda: self.album.go_to(self.picks.current))
        self.album.selectionModel().currentChanged.connect(self._show_tools)
        self.album.doubleClicked.connect(self.swap.click)
        self.count.valueChanged.connect(self._recount)
        self.bridging.toggled.connect(lambda: self._show(self.selection, self.album.current))
        self.must.clicked.connect(self._toggle_must)
        self.swap.clicked.connect(lambda: self._change(partial(self.selection.swapped, self.picks.current)))
        self.beside.clicked.connect(lambda: self._change(partial(self.selection.accompanied, self.picks.current)))
        self.leave.clicked.connect(lambda: self._change(self.selection.left_out))
        self.rotate.setShortcut("R")
        self.rotate.clicked.connect(self._rotate)
        self.enlarge.setShortcut("E")
        self.enlarge.setCheckable(True)
        self.enlarge.toggled.connect(self._enlarge)
        self._jobs.changed.connect(self._show_download)
        self.by_looks.clicked.connect(self._do_without_the_model)
        self.use.clicked.connect(self.accept)
        self.cancel.clicked.connect(self.reject)

    def _open(self, photo: Photo, side: int) -> Image:
        return self._picker.album.read(photo, partial(decoded, side=side)).rotate(-90 * photo.turns, expand=True)

    def _rotate(self) -> None:
        self._turned.add(self.album.current)
        self.photos[self.album.current] = self.photos[self.album.current].turned(1)
        self._repaint()

    def _repaint(self) -> None:
        for part in (self.picks.viewport(), self.album.viewport(), self.enlarged):
            part.update()

    def _enlarge(self, enlarged: bool) -> None:
        """The album becomes one row, below the photo in hand."""
        self.enlarged.setVisible(enlarged)
        self.picks.setVisible(not enlarged)
        self.album.setWrapping(not enlarged)
        self.album.setMaximumHeight(_CELL.height() + 12 if enlarged else self.maximumHeight())
        self.album.setFocus()
        QTimer.singleShot(0, self, lambda: self.album.go_to(self.album.current))

    def _number(self, pick: int) -> int:
        return sum(other <= pick for other in self.selection.picks)

    def _toggle_must(self) -> None:
        self._change(self.selection.freed if self.album.current in self.selection.musts else self.selection.kept)

    def _change(self, change: Callable[[int], Selection]) -> None:
        self._proposing.cancel()
        self._untouched = False
        self._show(change(photo := self.album.current), photo)

    def _recount(self, count: int) -> None:
        self._count, self._untouched = count, True
        self._propose()
        self._look_closer()

    def _look_closer(self) -> None:
        """The picks by looks stand while the model runs, and for good if the user changes one meanwhile."""

        def learn(meanings: dict[int, Meaning] | None) -> None:
            self.looking.clear()
            self._has_model = bool(meanings)
            if meanings:
                self._picker.learn(meanings)
                self._propose() if self._untouched else self._show(self.selection, self.album.current)
            elif meanings is None:
                self._do_without_the_model()

        if files := self._picker.unread(self._count, self.selection.musts):
            self.looking.setText("Looking closer…")
            self._jobs.ask(LookAtPhotos(read_meanings, files, self._may_download), learn)

    def _do_without_the_model(self) -> None:
        self._may_download = False
        self._jobs.withdraw()
        self.looking.clear()
        self._show_download()

    def _show_download(self) -> None:
        """The picks cannot be used meanwhile, unless the user settles for those by looks."""
        progress = self._jobs.asked_progress
        label = progress.label if progress and progress.stage == "download" else ""
        self.download.setText(label or ("" if self._may_download or self._has_model else _BY_LOOKS))
        self.download.setVisible(bool(self.download.text()))
        self.by_looks.setVisible(bool(label))
        self.use.setEnabled(not (label or self._choosing))

    def _turn_upright(self) -> None:
        def turn(turns: dict[int, int] | None) -> None:
            self.looking.clear()
            self._has_model = bool(turns)
            for place, quarters in (turns or {}).items():
                if place not in self._turned:
                    self.photos[place] = self.photos[place].turned(quarters)
                    self._turned.add(place)
            self._repaint()
            self._turn_upright()

        if self._has_model and not self.looking.text() and (new := self.selection.shown - self._turned):
            self.looking.setText("Looking closer…")
            self._jobs.ask(LookAtPhotos(read_turns, self._picker.files(new)), turn)

    def _propose(self) -> None:
        def proposed(future: Future[list[int]]) -> None:
            if picks := future.result():
                self.selection = self.selection.proposed(picks)
            self._show(self.selection, self.album.current)

        self._proposing.cancel()
        self._choosing = True
        self._show_download()
        self.heading.setText("Choosing…")
        selection, count = self.selection, self._count
        unwanted = {*selection.unwanted, *selection.companions}
        self._proposing.run(lambda report: self._picker.pick(count, selection.musts, unwanted, report), proposed)

    def _show(self, selection: Selection, photo: int) -> None:
        old = self.picks.current if self.picks.places else photo
        selection = self._picker.bridged(selection, MAX_COMPANIONS * self.bridging.isChecked())
        self.selection, count = selection, len(selection.picks)
        self._turn_upright()
        with QSignalBlocker(self.picks.selectionModel()), QSignalBlocker(self.count):
            self.picks.show_places(sorted(selection.picks))
            self.picks.go_to(
                photo if photo in selection.picks else min(selection.picks, key=lambda pick: abs(pick - old))
            )
            self.count.setMinimum(max(len(selection.musts), 1))
            self.count.setValue(count)
        if self.album.currentIndex().row() != photo:
            self.album.go_to(photo)
        self.heading.setText(
            f"{count} of your {len(self.names):,} photos {'tells' if count == 1 else 'tell'} the story"
        )
        self.use.setText("Use This Photo" if count == 1 else f"Use These {count} Photos")
        self._choosing = False
        self._show_download()
        self.album.viewport().update()
        self._show_tools()

    def _show_tools(self) -> None:
        selection, photo, pick = self.selection, self.album.current, self.picks.current
        picked, number = photo in selection.picks, self._number(pick)
        self.enlarged.update()
        self.swap.setText(f"Swap for No. {number}")
        self.swap.setEnabled(not picked)
        self.beside.setText(f"Show Beside No. {number}")
        self.beside.setEnabled(
            not picked and selection.companions.get(photo) != pick and len(selection.beside(pick)) < MAX_COMPANIONS
        )
        self.must.setText("Not a Must" if photo in selection.musts else "★ Must Have")
        self.must.setEnabled(picked or len(selection.picks) < self._room)
        self.leave.setEnabled(photo in selection.shown and (not picked or len(selection.picks) > 1))
        taken = self._picker.album.photos[photo]
        when = f"{taken.taken.day} {taken.taken:%b %Y, %H:%M}" if taken.taken and taken.clock else taken.when
        self.about.setText(" · ".join(filter(None, [self.names[photo], when, taken.place])))
        self.album.setAccessibleDescription(f"{self.about.text()}. {self.badge(photo) or 'Not in the story'}")
