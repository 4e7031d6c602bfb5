"""The top of the page: the title, the two views, the details and the main action."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QTabBar, QWidget

from vistdesk.story import edits
from vistdesk.story.limits import MAX_DETAIL
from vistdesk.story.value import Settings
from vistdesk.ui.state import preferences
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.editor import Editor
from vistdesk.ui.widgets.theme import boxed, column, named, plain_label, restyle, row

STORY_TAB, GRAPH_TAB = 0, 1


class Details(QFrame):
    """What the user may tell the writer."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.people, self.place, self.occasion = (
            named(QLineEdit(placeholderText=f"Such as {example}", maxLength=MAX_DETAIL), name)
            for name, example in (("Who", "my sister Maya"), ("Where", "Lisbon"), ("Occasion", "a birthday picnic"))
        )
        self._example = self.occasion.placeholderText()
        self.voice, self.tone = preferences.VOICE.box("Voice"), preferences.TONE.box("Tone")
        layout = row(spacing=12, margins=(40, 0, 24, 12))
        for field in (self.people, self.place, self.occasion, self.voice, self.tone):
            field.setAcceptDrops(False)  # so that dropped photos reach the window
            label = plain_label("hint", field.accessibleName())
            layout.addLayout(column(label, field, spacing=3), int(isinstance(field, QLineEdit)))
        self.setLayout(layout)
        for name, line in self._lines().items():
            line.textEdited.connect(partial(self._change, name))
            line.editingFinished.connect(session.history.end_gesture)
        self.voice.currentIndexChanged.connect(lambda: self._change("voice", self.voice.currentData()))
        self.tone.currentIndexChanged.connect(lambda: self._change("tone", self.tone.currentData()))

    def show_settings(self, settings: Settings) -> None:
        for name, line in self._lines().items():
            if " ".join(line.text().split()) != getattr(settings, name):
                line.setText(getattr(settings, name))
        for box, value in ((self.voice, settings.voice), (self.tone, settings.tone)):
            with QSignalBlocker(box):
                box.setCurrentIndex(box.findData(value))

    def show_guess(self, occasion: str) -> None:
        """A wrong guess colours every sentence, so the user should be able to see it."""
        self.occasion.setPlaceholderText(f"Guessed: {occasion}" if occasion else self._example)

    def _lines(self) -> dict[str, QLineEdit]:
        return {"people": self.people, "place": self.place, "occasion": self.occasion}

    def _change(self, name: str, value: str) -> None:
        if story := self._session.story:
            settings = replace(story.settings, **{name: value})  # type: ignore[arg-type]
            gesture = name if name in self._lines() else None
            change = partial(edits.with_settings, settings=settings)
            self._session.edit(f"Change {name.capitalize()}", change, gesture=gesture)


class Header(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.title = Editor("title", "Title", "New story")
        self.tabs = named(QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), "View")
        for name in ("Story", "Graph"):
            self.tabs.addTab(name)
        self.details = Details(session)
        self.details.hide()
        self.more = QPushButton("Details")
        self.more.setCheckable(True)
        self.more.setToolTip("Who, where, the occasion, voice and tone")
        self.again = QPushButton("Another Story")
        self.again.setToolTip("Rewrite all that you did not write yourself")
        self.generate, self.export = QPushButton("Generate"), QPushButton("Export…")
        self.generate.setProperty("primary", True)
        tabs = boxed(row(self.tabs, margins=(2, 2, 2, 2)), "segments")
        top = row(self.title, spacing=8, margins=(34, 10, 24, 8), wide=self.title)
        for widget in (tabs, self.more, self.again, self.export, self.generate):
            top.addWidget(widget, alignment=Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column(top, self.details))
        self.more.toggled.connect(self._show_details)
        self.title.typed.connect(self._rename)
        self.title.left.connect(session.history.end_gesture)
        self.title.left.connect(self._show_session)
        session.changed.connect(self._show_session)

    def _show_details(self, shown: bool) -> None:
        self.details.setVisible(shown)
        if shown:
            self.details.people.setFocus()

    def _rename(self, text: str) -> None:
        self._session.edit("Rename Story", partial(edits.with_title, typed=text), rewrites=False, gesture="title")

    def _show_session(self) -> None:
        story, writing = self._session.story, self._session.writing
        if not story:
            return
        self.title.show_text(story.title.text)
        self.details.show_settings(story.settings)
        self.details.show_guess(story.chapters[0].occasion.text)
        planned = any(chapter.graph.nodes for chapter in story.chapters)
        if not planned:
            self.tabs.setCurrentIndex(STORY_TAB)
        if self.tabs.isTabEnabled(GRAPH_TAB) != planned:
            self.tabs.setTabEnabled(GRAPH_TAB, planned)
        unfinished = not story.settled and not (writing and story.is_told)
        self.generate.setVisible(unfinished)
        self.generate.setEnabled(not writing)
        self.generate.setText("Writing…" if writing else "Finish Writing" if story.is_begun else "Generate")
        self.again.setVisible(story.is_told and not unfinished)
        self.export.setVisible(story.is_told)
        restyle(self.export, "primary", not unfinished)
