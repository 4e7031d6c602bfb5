"""The top of the page: the title, the three views, the details and the main action."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QPushButton, QTabBar, QWidget

from vistdesk.story import edits
from vistdesk.ui.state.session import Session
from vistdesk.ui.story.details import Details
from vistdesk.ui.widgets.editor import Editor
from vistdesk.ui.widgets.theme import boxed, column, named, quiet_button, restyle, row

STORY_TAB, GRAPH_TAB, READ_TAB = range(3)
_ONE_ROW = 980
"""In a narrower header, the buttons go below the title."""


class Header(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._stage: tuple[int | None, bool] = None, False
        """The story on screen, and whether it has yet to be written."""
        self.library = quiet_button("Show or Hide Your Stories", "library", labelled=False)
        self.title = Editor("title", "Title", "New story")
        self.tabs = named(QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), "View")
        for name in ("Story", "Graph", "Read"):
            self.tabs.addTab(name)
        self.details = Details(session)
        self._panel = boxed(column(self.details, margins=(40, 0, 24, 10)))
        self._panel.hide()
        self.more = QPushButton("Details")
        self.more.setCheckable(True)
        self.more.setToolTip("About this day, who was there, where, and the occasion")
        self.again = QPushButton("Another Story")
        self.again.setToolTip("Rewrite all that you did not write yourself")
        self.generate, self.export = QPushButton("Generate"), QPushButton("Export…")
        self.generate.setProperty("primary", True)
        tabs = boxed(row(self.tabs, margins=(2, 2, 2, 2)), "segments")
        self._buttons = row(tabs, self.more, None, self.again, self.export, self.generate, spacing=8)
        title = row(self.library, self.title, spacing=2, wide=self.title)
        self._top = row(title, column(None, self._buttons, None), spacing=8, margins=(8, 10, 24, 8), wide=title)
        self.setLayout(column(self._top, self._panel))
        self.more.toggled.connect(self._panel.setVisible)
        self.more.clicked.connect(lambda shown: shown and self.details.about.setFocus())
        self.title.typed.connect(self._rename)
        self.title.left.connect(session.history.end_gesture)
        self.title.left.connect(self._show_session)
        session.changed.connect(self._show_session)

    def resizeEvent(self, event: QResizeEvent) -> None:
        direction, narrow = QBoxLayout.Direction, self.width() < _ONE_ROW
        self._top.setDirection(direction.TopToBottom if narrow else direction.LeftToRight)
        self._buttons.setContentsMargins(32 * narrow, 0, 0, 0)

    def _rename(self, text: str) -> None:
        self._session.edit("Rename Story", partial(edits.with_title, typed=text), rewrites=False, gesture="title")

    def _show_session(self) -> None:
        story, writing = self._session.story, self._session.writing
        if not story:
            return
        self.title.show_text(story.title.text)
        self.details.show_story(story)
        if (stage := (self._session.story_id, not (story.is_begun or writing))) != self._stage:
            self._stage = stage
            self.more.setChecked(stage[1])  # the details are asked for before the first Generate
        planned = any(chapter.graph.nodes for chapter in story.chapters)
        for tab, ready in ((GRAPH_TAB, planned), (READ_TAB, story.is_begun)):
            if not ready and self.tabs.currentIndex() == tab:
                self.tabs.setCurrentIndex(STORY_TAB)
            if self.tabs.isTabEnabled(tab) != ready:
                self.tabs.setTabEnabled(tab, ready)
        unfinished = not story.settled and not (writing and story.is_told)
        self.generate.setVisible(unfinished)
        self.generate.setEnabled(not writing)
        self.generate.setText("Writing…" if writing else "Finish Writing" if story.is_begun else "Generate")
        self.again.setVisible(story.is_told and not unfinished)
        self.export.setVisible(story.is_told)
        restyle(self.export, "primary", not unfinished)
