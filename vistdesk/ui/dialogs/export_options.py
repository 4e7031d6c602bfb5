"""The choices beside an export's preview. Those about the story itself are saved with it, and can be undone."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QPushButton, QWidget

from vistdesk.export.formats import Format
from vistdesk.export.job import Job
from vistdesk.story import presentation
from vistdesk.story.limits import MAX_DETAIL, MAX_SENTENCE
from vistdesk.story.value import Story
from vistdesk.ui.dialogs import standard
from vistdesk.ui.state import preferences
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.theme import column, named

_ADD_MUSIC = "Add Music…"


class ExportOptions(QWidget):
    changed = Signal()

    def __init__(self, session: Session, story: Story) -> None:
        super().__init__()
        self._session, self._story = session, story
        self._music: Path | None = None
        choices = preferences.PAPER, preferences.THEME, preferences.SHAPE
        self.paper, self.theme, self.shape = (choice.setter(self.changed.emit) for choice in choices)
        self.for_print, self.narration = QCheckBox("For a print shop"), QCheckBox("Read aloud")
        self.narration.setChecked(True)
        self.for_print.setToolTip("With bleed, and from the original photos where they are still there.")
        self.collage, self.everything = QCheckBox("One collage"), QCheckBox("With paths, GPS and notes")
        self.everything.setToolTip("For moving the story to another computer of your own.")
        for tick in (self.for_print, self.narration, self.collage, self.everything):
            tick.toggled.connect(self.changed)
        self.dedication = self._line("Dedication", story.dedication, MAX_SENTENCE, presentation.with_dedication)
        self.date = self._line("Date", story.date, MAX_DETAIL, presentation.with_date)
        self.date.setPlaceholderText("Date, in your own words")
        self.music = QPushButton(_ADD_MUSIC, autoDefault=False)
        self.music.clicked.connect(self._ask_for_music)
        self.full_page = QPushButton("Full-Page Photos", autoDefault=False)
        self.full_page.setMenu(self._photo_menu())
        names = "paper shape theme dedication date full_page for_print narration music collage everything".split()
        self._controls: dict[str, QWidget] = {name: getattr(self, name) for name in names}
        self.setLayout(column(*self._controls.values(), spacing=8))

    def show_those_of(self, chosen: Format) -> None:
        for name, control in self._controls.items():
            control.setVisible(name in chosen.options)

    def applied(self, job: Job, chosen: Format) -> Job:
        return replace(
            job,
            story=self._story,
            paper=self.paper.currentData(),
            theme=self.theme.currentData(),
            shape=self.shape.currentData(),
            for_print=self.for_print.isChecked(),
            narration=self.narration.isChecked(),
            music=self._music,
            collage=self.collage.isChecked(),
            everything=self.everything.isChecked() and "everything" in chosen.options,
        )

    def finish_typing(self) -> None:
        for line in (self.dedication, self.date):
            line.editingFinished.emit()

    def _line(self, name: str, text: str, limit: int, change: Callable[[Story, str], Story]) -> QLineEdit:
        line = named(QLineEdit(text, placeholderText=name, maxLength=limit), name)
        line.editingFinished.connect(lambda: self._edit(f"Edit {name}", lambda story: change(story, line.text())))
        return line

    def _photo_menu(self) -> QMenu:
        menu = QMenu(self)
        for number, moment in enumerate(self._story.moments, 1):
            action = menu.addAction(f"{number}. {moment.sentence.text[:60]}".replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(moment.full_page)
            action.setData(moment.photo.id)
            action.toggled.connect(self._choose_full_pages)
        return menu

    def _choose_full_pages(self) -> None:
        photos = [action.data() for action in self.full_page.menu().actions() if action.isChecked()]
        self._edit("Choose Full-Page Photos", partial(presentation.with_full_pages, photos=photos))

    def _edit(self, name: str, change: Callable[[Story], Story]) -> None:
        with self._session.explained():
            if (story := change(self._story)) != self._story:
                self._story = story
                self._session.edit(name, change, rewrites=False)
                self.changed.emit()

    def _ask_for_music(self) -> None:
        if self._music:
            self._use_music(None)
        else:
            standard.ask_for_music(self, self._use_music)

    def _use_music(self, file: Path | None) -> None:
        self._music = file
        self.music.setText(f"Remove “{file.stem[:16]}”".replace("&", "&&") if file else _ADD_MUSIC)
        self.changed.emit()
