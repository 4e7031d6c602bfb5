"""Ask by how much one camera's clock was wrong."""

from datetime import timedelta

from PySide6.QtWidgets import QComboBox, QPushButton, QSpinBox, QWidget

from vistdesk.album.gathering import Album
from vistdesk.album.photo import Photo
from vistdesk.ui.widgets.theme import Dialog, column, named, plain_label, row


def cameras_of(album: Album) -> dict[str, Photo]:
    """Each camera that keeps a clock, with its first photo."""
    return {photo.camera: photo for photo in reversed(album.photos) if photo.camera and photo.taken and photo.clock}


class ClockDialog(Dialog):
    def __init__(self, parent: QWidget, album: Album) -> None:
        super().__init__(parent, "Camera Clock")
        self._firsts = cameras_of(album)
        self.camera = named(QComboBox(), "Camera")
        self.camera.addItems(sorted(self._firsts))
        self.days, self.hours, self.minutes = (
            named(QSpinBox(minimum=-most, maximum=most), unit.capitalize())
            for unit, most in (("days", 20_000), ("hours", 23), ("minutes", 59))
        )
        self.example = plain_label("hint", wrap=True)
        self.use, cancel = QPushButton("Shift", default=True), QPushButton("Cancel", autoDefault=False)
        self.use.setProperty("primary", True)
        self.use.clicked.connect(self.accept)
        cancel.clicked.connect(self.reject)
        self.camera.currentIndexChanged.connect(self._show_example)
        for box in (self.days, self.hours, self.minutes):
            box.valueChanged.connect(self._show_example)
        heading = plain_label("heading", "Put a camera’s clock forward or back")
        days, hours, minutes = (plain_label("hint", unit) for unit in ("days", "hours", "minutes"))
        amounts = row(self.days, days, self.hours, hours, self.minutes, minutes, spacing=8)
        buttons = row(None, cancel, self.use, spacing=10)
        self.setLayout(
            column(heading, self.camera, amounts, self.example, buttons, spacing=12, margins=(20, 16, 20, 16))
        )
        self._show_example()

    @property
    def shift(self) -> timedelta:
        return timedelta(days=self.days.value(), hours=self.hours.value(), minutes=self.minutes.value())

    def _show_example(self) -> None:
        if taken := self._firsts[self.camera.currentText()].taken:
            old, new = (f"{time.day} {time:%b %Y, %H:%M}" for time in (taken, taken + self.shift))
            self.example.setText(f"Its first photo moves from {old} to {new}. The files stay as they are.")
        self.use.setEnabled(bool(self.shift))
