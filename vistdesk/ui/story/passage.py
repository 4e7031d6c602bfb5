"""One photo beside its words."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QEnterEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from vistdesk.album.pick.picks import MAX_COMPANIONS
from vistdesk.story import edits
from vistdesk.story.edits import Part
from vistdesk.story.value import Moment, Story, Text
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.editor import Editor
from vistdesk.ui.widgets.pictures import PictureBox, Pictures
from vistdesk.ui.widgets.theme import boxed, column, icon, plain_label, quiet_button, restyle, row

_CAME_MILLISECONDS, _WENT_MILLISECONDS = 1500, 900
_GAP = 8


class SentenceLine(QWidget):
    def __init__(self, session: Session, photo: str, part: Part) -> None:
        super().__init__()
        self._session, self._photo, self._part = session, photo, part
        self._own: bool | None = None
        self.editor = Editor("sentence" if part == "photo" else "bridge", "")
        self.again = quiet_button("Another Sentence", "again", labelled=False)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._settle)
        self.editor.typed.connect(self._type)
        self.again.clicked.connect(self._again)
        self.setLayout(row(self.editor, column(self.again, None, margins=(0, 4, 0, 0)), spacing=4, wide=self.editor))

    @property
    def leaving(self) -> bool:
        return bool(self.editor.property("mark") == "went")

    def show_text(self, text: Text, *, shown: bool, announce: bool) -> None:
        """With `announce`, a sentence that comes glows, and one that goes is struck out first."""
        was_shown = not (self.isHidden() or self.leaving)
        if shown:
            changed = not was_shown or (text.edited is None and text.text != self.editor.toPlainText())
            if announce and changed and not self.editor.hasFocus():
                self._mark("came", _CAME_MILLISECONDS)
            elif self.leaving:
                self._mark("", 0)
            self.editor.show_text(text.text)
            self.show()
        elif announce and was_shown:
            self._mark("went", _WENT_MILLISECONDS)
        elif not (announce and self.leaving):
            self.hide()
        if self._own != (own := text.edited is not None):
            self._own = own
            name = "Back to the Written Sentence" if own else "Another Sentence"
            self.again.setIcon(icon("revert" if own else "again"))
            self.again.setToolTip(name)
            self.again.setAccessibleName(name)

    def _mark(self, mark: str, milliseconds: int) -> None:
        restyle(self.editor, "mark", mark)
        self.setEnabled(mark != "went")
        self._timer.start(milliseconds)

    def _settle(self) -> None:
        if self.leaving:
            self.hide()
        restyle(self.editor, "mark", "")
        self.setEnabled(True)

    def _type(self, text: str) -> None:
        change = partial(edits.with_sentence, photo=self._photo, part=self._part, typed=text)
        self._session.edit("Edit Sentence", change, rewrites=False, gesture=(self._photo, self._part))

    def _again(self) -> None:
        self._session.select(self._photo, self._part)
        if self._own:
            self._session.edit("Revert Sentence", lambda story: edits.with_sentence(story, self._photo, self._part, ""))
        else:
            self._session.edit("Another Sentence", lambda story: edits.another_sentence(story, self._photo, self._part))


class Passage(QWidget):
    graph_asked = Signal()

    def __init__(self, session: Session, pictures: Pictures, photo: str) -> None:
        super().__init__()
        self._session, self.photo = session, photo
        self._shown: object = None
        self._open = self._hovered = False
        self.picture = PictureBox(pictures)
        self.sentence, self.bridge = SentenceLine(session, photo, "photo"), SentenceLine(session, photo, "bridge")
        self.status = plain_label("pending")
        self.caption = Editor("fact", "", "Not looked at yet")
        self.note = Editor("fact", "", "Add a note, such as “first time on skis”", may_be_empty=True)
        self.rotate, self.remove = quiet_button("Rotate", "rotate"), quiet_button("Remove", "remove")
        self.graph = quiet_button("Show in Graph", "graph")
        self.companions = [self._companion(pictures, place) for place in range(MAX_COMPANIONS)]
        beside = row(None, *self.companions, None, spacing=_GAP)
        self._frame = boxed(column(None, row(None, self.picture, None), beside, None, spacing=_GAP))
        self._caption_row, self._note_row = _fact("Shows", self.caption), _fact("Note", self.note)
        self._tools = boxed(row(self.rotate, self.remove, self.graph, None, spacing=4))
        for part in (self._caption_row, self._note_row, self._tools):
            policy = part.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            part.setSizePolicy(policy)
        facts = column(self._note_row, self._caption_row, self._tools, margins=(0, 10, 28, 0))
        words = column(None, self.status, self.sentence, self.bridge, facts, None, spacing=2)
        self.setLayout(row(self._frame, words, spacing=28, wide=words))
        self.editors = (self.sentence.editor, self.bridge.editor, self.note, self.caption)
        self.tab_stops = (
            *(self.sentence.editor, self.sentence.again, self.bridge.editor, self.bridge.again),
            *(self.note, self.caption, self.rotate, self.remove, self.graph),
        )
        self._connect()

    def _companion(self, pictures: Pictures, place: int) -> PictureBox:
        def without(story: Story) -> Story:
            return edits.without_companion(story, self.photo, story.moment(self.photo).companions[place].id)

        box = PictureBox(pictures)
        box.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        box.addAction(remove := QAction("Remove Companion", box))
        remove.triggered.connect(lambda: self._session.edit("Remove Companion", without, rewrites=False))
        return box

    def _connect(self) -> None:
        session = self._session
        for editor in self.editors:
            editor.entered.connect(
                partial(session.select, self.photo, "bridge" if editor is self.bridge.editor else "photo")
            )
            editor.left.connect(session.history.end_gesture)
            editor.left.connect(self._refresh)
        self.caption.typed.connect(partial(self._type, "Correct Caption", edits.with_caption))
        self.note.typed.connect(partial(self._type, "Edit Note", edits.with_note))
        for button in (self.rotate, self.remove, self.graph):
            button.clicked.connect(lambda: session.select(self.photo))
        self.rotate.clicked.connect(lambda: session.edit_photo("Rotate Photo", partial(edits.turned, quarters=1)))
        self.remove.clicked.connect(session.remove_photo)
        self.graph.clicked.connect(self.graph_asked)

    def show_moment(self, moment: Moment, number: int, room: QSize, status: str, *, bridged: bool) -> None:
        shown = moment, number, room, status, bridged, self._session.photo == self.photo
        if shown == self._shown and not any(editor.hasFocus() for editor in self.editors):
            return
        announce, self._shown = self._shown is not None, shown
        self._frame.setFixedWidth(room.width())
        self.picture.show_photo(moment.photo, room)
        self.picture.setAccessibleName(moment.caption.text or Path(moment.photo.path).name)
        side = (room.width() - 2 * _GAP) // MAX_COMPANIONS
        for box, photo in zip_longest(self.companions, moment.companions):
            box.setVisible(photo is not None)
            if photo:
                box.show_photo(photo, QSize(side, side * 3 // 4), cropped=True)
                box.setAccessibleName(f"Beside photo {number}: {Path(photo.path).name}")
        self.status.setText(status)
        self.status.setVisible(bool(status and not moment.sentence.text))
        self.sentence.show_text(moment.sentence, shown=bool(moment.sentence.text), announce=announce)
        restyle(self.sentence.editor, "rewriting", bool(status))
        self.bridge.show_text(edits.text_of(moment, "bridge"), shown=bridged, announce=announce)
        self._show_facts(moment)
        for editor, name in zip(
            self.editors, ("Sentence for", "Linking sentence after", "Note on", "Caption of"), strict=True
        ):
            editor.setAccessibleName(f"{name} photo {number}")
        self.graph.setEnabled(bool(moment.commonsense.basis))
        self._open = self._session.photo == self.photo or not moment.sentence.text
        self._show_tools()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._hovered = True
        self._show_tools()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = False
        self._show_tools()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus(Qt.FocusReason.MouseFocusReason)
        self._session.select(self.photo)

    def _show_facts(self, moment: Moment) -> None:
        self.caption.show_text(moment.caption.text)
        self.note.show_text(moment.note)

    def _refresh(self) -> None:
        """An editor that was left empty shows its text again."""
        story = self._session.story
        if story and any(moment.photo.id == self.photo for moment in story.moments):
            moment = story.moment(self.photo)
            self._show_facts(moment)
            self.sentence.editor.show_text(moment.sentence.text)
            if moment.bridge:
                self.bridge.editor.show_text(moment.bridge.sentence.text)

    def _show_tools(self) -> None:
        """A finished page stays calm: only the photo in hand shows what can be done to it."""
        wanted = self._open or self._hovered
        self._caption_row.setVisible(wanted)
        self._note_row.setVisible(wanted or bool(self.note.toPlainText()))
        self._tools.setVisible(self._session.photo == self.photo or self._hovered)

    def _type(self, name: str, change: Callable[[Story, str, str], Story], text: str) -> None:
        self._session.edit(name, lambda story: change(story, self.photo, text), gesture=self.photo)


def _fact(name: str, editor: Editor) -> QWidget:
    label = plain_label("fact-name", name)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    return boxed(row(label, editor, wide=editor))
