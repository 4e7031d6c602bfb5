"""A row of small round buttons that wraps, each a word to tick or to choose."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

_GAP, _WIDEST = 5, 220


@dataclass(frozen=True)
class Chip:
    key: str
    text: str
    ticked: bool = False
    tip: str = ""


class Chips(QWidget):
    chosen = Signal(str)
    grew = Signal()
    """It has new buttons, which need their place in the order of Tab."""

    def __init__(self) -> None:
        super().__init__()
        self.chips: Sequence[Chip] = ()
        self.buttons: list[QPushButton] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(0)

    def button(self, key: str) -> QPushButton:
        return self.buttons[[chip.key for chip in self.chips].index(key)]

    def show_chips(self, chips: Sequence[Chip]) -> None:
        if chips == self.chips:
            return
        self.chips = chips
        if len(self.buttons) < len(chips):
            self.buttons += [self._new_button(place) for place in range(len(self.buttons), len(chips))]
            self.grew.emit()
        for button, chip in zip(self.buttons, chips, strict=False):
            text = button.fontMetrics().elidedText(chip.text, Qt.TextElideMode.ElideRight, _WIDEST)
            button.setText(text.replace("&", "&&"))
            button.setToolTip(chip.tip and f"<qt>{escape(chip.tip)}</qt>")
            button.setChecked(chip.ticked)
        for place, button in enumerate(self.buttons):
            button.setVisible(place < len(chips))
        self._flow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def _new_button(self, place: int) -> QPushButton:
        button = QPushButton(self, autoDefault=False)
        button.setObjectName("chip")
        button.setCheckable(True)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(lambda: self._choose(place))
        return button

    def _choose(self, place: int) -> None:
        """The tick follows the story, which may refuse the change."""
        with QSignalBlocker(self.buttons[place]):
            self.buttons[place].setChecked(self.chips[place].ticked)
        self.chosen.emit(self.chips[place].key)

    def _flow(self) -> None:
        left = top = bottom = 0
        for button in self.buttons[: len(self.chips)]:
            size = button.sizeHint()
            if left and left + size.width() > self.width():
                left, top = 0, bottom + _GAP
            button.setGeometry(left, top, size.width(), size.height())
            left, bottom = left + size.width() + _GAP, top + size.height()
        self.setFixedHeight(bottom)
