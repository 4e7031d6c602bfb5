"""The bar under the story: its details, its length, progress and the main buttons."""

from typing import get_args

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from vistdesk.progress import Progress
from vistdesk.story import stretch
from vistdesk.story.value import MAX_DETAIL, Settings, Story, Tone, Voice
from vistdesk.ui.look import named, plain_label


class Details(QWidget):
    """What the user may tell the writer."""

    def __init__(self) -> None:
        super().__init__()
        self.people, self.place, self.occasion = (
            named(QLineEdit(placeholderText=prompt, maxLength=MAX_DETAIL), prompt)
            for prompt in ("Who was there?", "Where?", "What occasion?")
        )
        self.voice = named(QComboBox(), "Voice")
        for voice in get_args(Voice):
            self.voice.addItem(f"Told as “{voice}”", voice)
        self.tone = named(QComboBox(), "Tone")
        for tone in get_args(Tone):
            self.tone.addItem(tone.capitalize(), tone)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for field in (self.people, self.place, self.occasion, self.voice, self.tone):
            field.setAcceptDrops(False)  # so that dropped photos reach the window
            row.addWidget(field)

    def settings(self) -> Settings:
        return Settings(
            self.voice.currentData(),
            self.tone.currentData(),
            self.people.text(),
            self.place.text(),
            self.occasion.text(),
        )

    def show_settings(self, settings: Settings) -> None:
        self.people.setText(settings.people)
        self.place.setText(settings.place)
        self.occasion.setText(settings.occasion)
        self.voice.setCurrentIndex(self.voice.findData(settings.voice))
        self.tone.setCurrentIndex(self.tone.findData(settings.tone))


class Controls(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("controls")
        self.details = Details()
        self.add = QPushButton("Add Photos…")
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Length in sentences")
        self.slider.setPageStep(1)
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.bar = named(QProgressBar(textVisible=False), "Progress")
        self.status = plain_label("status")
        self.cancel = QPushButton("Cancel")
        self.generate = QPushButton("Generate")
        self.export = QPushButton("Export…")
        self._length = plain_label("length", "Length")
        self.generate.setProperty("primary", True)
        self.export.setProperty("primary", True)
        self.again = QPushButton("Another Story")
        row = QHBoxLayout()
        row.setSpacing(10)
        for gauge in (self.slider, self.bar):
            gauge.setFixedWidth(200)
        for widget in (self.add, self._length, self.slider, self.bar, self.status):
            row.addWidget(widget)
        row.addStretch()
        for button in (self.cancel, self.generate, self.again, self.export):
            row.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(24, 12, 24, 4)
        column.setSpacing(10)
        column.addWidget(self.details)
        column.addLayout(row)

    def show_story(self, story: Story, progress: Progress | None, *, importing: bool) -> None:
        working = progress is not None
        told = story.is_told and not working
        draft = not (told or working)
        shortest, longest = stretch.length_range(story)
        visible: dict[tuple[QWidget, ...], bool] = {
            (self.add, self.generate): draft,
            (self.bar, self.cancel): working,
            (self.again, self.export): told,
            (self._length, self.slider): told and longest > shortest,
        }
        for widgets, shown in visible.items():
            for widget in widgets:
                widget.setVisible(shown)
        self.details.setEnabled(not working)
        self.generate.setEnabled(not importing)
        self.again.setEnabled(not importing)
        length = stretch.current_length(story)
        if progress:
            self.bar.setMaximum(0 if progress.stage == "load" else 100)
            self.bar.setValue(progress.percent)
            self.status.setText(progress.label)
        elif told:
            with QSignalBlocker(self.slider):
                self.slider.setRange(shortest, longest)
                self.slider.setValue(length)
            recommended = stretch.recommended_length(story)
            advice = "recommended" if length == recommended else f"{recommended} recommended"
            self.status.setText(f"{length} sentences ({advice})" if longest > 1 else "")
        else:
            self.status.setText("1 photo" if shortest == 1 else f"{shortest} photos")
