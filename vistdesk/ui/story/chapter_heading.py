"""What stands at the head of a chapter."""

from functools import partial

from PySide6.QtWidgets import QWidget

from vistdesk.story import edits
from vistdesk.story.chapters import dateline
from vistdesk.story.value import Chapter
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.editor import Editor
from vistdesk.ui.widgets.theme import column, plain_label


class Heading(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._number = session, 0
        self.editor = Editor("heading", "Chapter heading", "Untitled chapter")
        self.dateline = plain_label("dateline")
        self.setLayout(column(self.dateline, self.editor, margins=(0, 12, 0, 12)))
        self.editor.typed.connect(self._type)
        self.editor.left.connect(session.history.end_gesture)
        self.editor.left.connect(session.changed)

    def show_chapter(self, number: int, chapter: Chapter) -> None:
        self._number = number
        self.editor.show_text(chapter.heading.text)
        self.dateline.setText(" · ".join(filter(None, [f"Chapter {number + 1}", dateline(chapter.photos)])))

    def _type(self, text: str) -> None:
        change = partial(edits.with_heading, number=self._number, typed=text)
        self._session.edit("Edit Heading", change, rewrites=False, gesture=self._number)
