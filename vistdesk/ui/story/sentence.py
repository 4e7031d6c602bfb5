"""One sentence, with the means to keep it, to choose another in its place and, if it is a bridge, to delete it."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from vistdesk.story import edits
from vistdesk.story.edits import Part
from vistdesk.story.value import Story, Text
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.editor import Editor
from vistdesk.ui.widgets.theme import column, keep_room, plain_label, quiet_button, rename, restyle, row

_CAME_MILLISECONDS, _WENT_MILLISECONDS = 1500, 900
_RUNNERS_UP = 3


class _Option(Editor):
    """A sentence to click. A button would not wrap it."""

    chosen = Signal(str)

    def __init__(self, number: int) -> None:
        super().__init__("option", f"Other sentence {number}. Enter chooses it")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.sentence = ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.chosen.emit(self.sentence)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.chosen.emit(self.sentence)
        else:
            event.ignore()


class _Draft(Editor):
    """Words that are still coming. They wrap as the sentence will, and belong to no story."""

    def __init__(self) -> None:
        super().__init__("draft", "The sentence being written", "Writing…")
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()


class Choices(QFrame):
    """The writer's runners-up and, once it has written anew, the sentence that stood before."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.options = [_Option(number + 1) for number in range(_RUNNERS_UP + 1)]
        self.hint = plain_label("hint")
        self.more, self.done = quiet_button("Write More", "again"), quiet_button("Close", "close", labelled=False)
        top = row(self.hint, None, self.more, self.done, spacing=2, margins=(6, 0, 0, 0))
        self.setLayout(column(top, *self.options, spacing=3, margins=(8, 4, 8, 8)))

    def show_sentences(self, sentences: list[str], *, busy: bool) -> None:
        self.hint.setText("Writing…" if busy else "Or choose one of these")
        for option, sentence in zip_longest(self.options, sentences):
            option.sentence = sentence or ""
            option.show_text(option.sentence)
            option.setVisible(bool(sentence))
            option.setEnabled(not busy)


class SentenceLine(QWidget):
    grew = Signal()
    """It has new controls, which need their place in the order of Tab."""

    def __init__(self, session: Session, photo: str, part: Part) -> None:
        super().__init__()
        self._session, self._photo, self._part = session, photo, part
        self._text, self._replaced, self._in_hand = Text(), Text(), False
        self.choices: Choices | None = None
        self.editor = Editor("sentence" if part == "photo" else "bridge", "")
        self.draft = _Draft()
        self.again = keep_room(quiet_button("Another Sentence", "again", labelled=False))
        self.keep = keep_room(quiet_button("Keep This Sentence", "keep", labelled=False))
        self.delete = keep_room(quiet_button("Delete This Linking Sentence", "close", labelled=False))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._settle)
        self.editor.typed.connect(self._type)
        self.again.clicked.connect(self.retry)
        self.keep.clicked.connect(self._keep)
        self.delete.clicked.connect(lambda: session.edit("Delete Bridge", partial(edits.without_bridge, photo=photo)))
        buttons = column(row(self.again, self.keep, self.delete), None, margins=(0, 4, 0, 0))
        words = column(self.editor, self.draft)
        self._column = column(row(words, buttons, spacing=4, wide=words), spacing=4)
        self.setLayout(self._column)

    @property
    def leaving(self) -> bool:
        return bool(self.editor.property("mark") == "went")

    @property
    def choosing(self) -> bool:
        return bool(self.choices and not self.choices.isHidden())

    @property
    def tab_stops(self) -> list[QWidget]:
        choices = [*self.choices.options, self.choices.more, self.choices.done] if self.choices else []
        return [self.editor, self.again, self.keep, self.delete, *choices]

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
        self._text = text
        if text.edited is None:
            rename(self.again, "Another Sentence", "again")
        else:
            rename(self.again, "Back to the Written Sentence", "revert")
        rename(self.keep, *(("Kept. Let It Be Rewritten", "kept") if text.kept else ("Keep This Sentence", "keep")))
        self.show_tools(self._in_hand)
        if self.choices and (text.is_fixed or not shown or self._session.photo != self._photo):
            self.choices.hide()
        self._show_choices()

    def show_draft(self, words: str | None) -> None:
        """A sentence that is being rewritten gives way at the first word, unless the user is in it."""
        drafting = words is not None and (not self._text.text or bool(words and not self.editor.hasFocus()))
        restyle(self.editor, "rewriting", words is not None)
        self.draft.show_text(words or "")
        self.editor.setVisible(not drafting)
        self.draft.setVisible(drafting)

    def show_tools(self, in_hand: bool) -> None:
        self._in_hand, own, told = in_hand, self._text.edited is not None, bool(self._text.text)
        self.again.setVisible(told and (own or not self._text.kept))
        self.keep.setVisible(told and not own and (in_hand or self._text.kept))
        self.delete.setVisible(in_hand and self._part == "bridge")

    def retry(self) -> None:
        """Offer the runners-up, which cost no wait. If they are on offer, or there are none, write anew."""
        self._session.select(self._photo, self._part)
        if self._text.edited is not None:
            self._edit("Revert Sentence", partial(edits.with_sentence, typed=""))
            return
        anew = self.choosing or not self._text.others
        self._replaced = self._text if anew else Text()
        self._choices().show()
        if anew:
            self._edit("Another Sentence", edits.another_sentence)
        self._show_choices()

    def close_choices(self) -> None:
        if self.choices:
            if self.choices.isAncestorOf(self.focusWidget()):
                self.again.setFocus()
            self.choices.hide()

    def _choices(self) -> Choices:
        if not self.choices:
            self.choices = Choices()
            self._column.addWidget(self.choices)
            self.choices.more.clicked.connect(self.retry)
            self.choices.done.clicked.connect(self.close_choices)
            for option in self.choices.options:
                option.chosen.connect(self._choose)
            self.grew.emit()
        return self.choices

    def _show_choices(self) -> None:
        if self.choices and self.choosing:
            text, old = self._text, self._replaced
            offered = dict.fromkeys([*text.others[:_RUNNERS_UP], old.generated])
            busy = self._session.writing and bool(old.generated) and text.basis == old.basis
            self.choices.show_sentences([s for s in offered if s and s != text.generated], busy=busy)

    def _choose(self, sentence: str) -> None:
        self.close_choices()
        self._edit("Choose Sentence", partial(edits.with_runner_up, sentence=sentence))

    def _keep(self) -> None:
        kept = not self._text.kept
        self._edit("Keep Sentence" if kept else "Let Sentence Go", partial(edits.with_kept, kept=kept))

    def _edit(self, name: str, change: Callable[[Story, str, Part], Story]) -> None:
        self._session.edit(name, lambda story: change(story, self._photo, self._part))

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
