"""One photo beside its words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QEnterEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from vistdesk.story import edits
from vistdesk.story.cast import Person, present
from vistdesk.story.value import Moment, Story
from vistdesk.ui.state.session import Session
from vistdesk.ui.story.photo_frame import PhotoFrame
from vistdesk.ui.story.sentence import SentenceLine
from vistdesk.ui.widgets.chips import Chip, Chips
from vistdesk.ui.widgets.editor import Editor
from vistdesk.ui.widgets.pictures import Pictures
from vistdesk.ui.widgets.theme import boxed, column, keep_room, plain_label, quiet_button, row


@dataclass(frozen=True)
class Standing:
    """What the story around a photo says of it."""

    number: int
    cast: tuple[Person, ...]
    bridged: bool
    last: bool
    cover: bool
    looking: bool
    draft: str | None
    """While its sentence is being written, the words so far."""


class Passage(QWidget):
    graph_asked = Signal()
    grew = Signal()
    """It has new controls, which need their place in the order of Tab."""

    def __init__(self, session: Session, pictures: Pictures, photo: str) -> None:
        super().__init__()
        self._session, self.photo = session, photo
        self._shown: object = None
        self._open = self._hovered = False
        self.frame = PhotoFrame(session, pictures, photo)
        self.sentence, self.bridge = SentenceLine(session, photo, "photo"), SentenceLine(session, photo, "bridge")
        self.people = Chips()
        self.caption = Editor("fact", "", "Not looked at yet")
        self.note = Editor("fact", "", "Add a note, such as “first time on skis”", may_be_empty=True)
        self.landmark = Editor("fact", "", "No well-known sight", may_be_empty=True)
        self.add_bridge = quiet_button("Add a Linking Sentence", "add")
        self.graph = keep_room(quiet_button("Ideas", "graph"))  # or its coming would move the names under a click
        self.graph.setToolTip("Steer this sentence in the graph")
        self._people_row, self._landmark_row = _fact("Who", self.people), _fact("Sight", self.landmark)
        self._caption_row, self._note_row = keep_room(_fact("Shows", self.caption)), keep_room(_fact("Note", self.note))
        self._tools = keep_room(boxed(row(self.graph, self.add_bridge, None, spacing=4)))
        rows = self._people_row, self._landmark_row, self._note_row, self._caption_row, self._tools
        facts = column(*rows, margins=(0, 6, 28, 0))
        words = column(None, self.sentence, self.bridge, facts, None, spacing=2)
        self.setLayout(row(self.frame, words, spacing=28, wide=words))
        self._editors = {
            "Sentence for": self.sentence.editor,
            "Linking sentence after": self.bridge.editor,
            "Sight in": self.landmark,
            "Note on": self.note,
            "Caption of": self.caption,
        }
        self._connect()

    @property
    def tab_stops(self) -> list[QWidget]:
        facts = *self.people.buttons, self.landmark, self.note, self.caption
        return [
            *self.sentence.tab_stops,
            *self.bridge.tab_stops,
            *facts,
            self.graph,
            self.add_bridge,
            *self.frame.buttons,
        ]

    def _connect(self) -> None:
        session = self._session
        for editor in self._editors.values():
            editor.entered.connect(
                partial(session.select, self.photo, "bridge" if editor is self.bridge.editor else "photo")
            )
            editor.left.connect(session.history.end_gesture)
            editor.left.connect(self._refresh)
        self.caption.typed.connect(partial(self._type, "Correct Caption", edits.with_caption))
        self.note.typed.connect(partial(self._type, "Edit Note", edits.with_note))
        self.landmark.typed.connect(partial(self._type, "Change Sight", edits.with_landmark))
        self.people.chosen.connect(self._tick)
        for button in (self.add_bridge, self.graph):
            button.clicked.connect(lambda: session.select(self.photo))
        self.add_bridge.clicked.connect(lambda: session.edit_photo("Add Bridge", edits.with_bridge))
        self.graph.clicked.connect(self.graph_asked)
        for part in (self.sentence, self.bridge, self.people):
            part.grew.connect(self.grew)

    def show_moment(self, moment: Moment, standing: Standing, room: QSize) -> None:
        shown = moment, standing, room, self._session.photo == self.photo, self._session.writing
        if shown == self._shown and not any(editor.hasFocus() for editor in self._editors.values()):
            return
        announce, self._shown = self._shown is not None, shown
        self.frame.show_moment(moment, standing.number, room, looking=standing.looking, cover=standing.cover)
        told = bool(moment.sentence.text)
        self.sentence.show_text(moment.sentence, shown=told or standing.draft is not None, announce=announce and told)
        self.sentence.show_draft(standing.draft)
        self.bridge.show_text(edits.text_of(moment, "bridge"), shown=standing.bridged, announce=announce)
        self._show_facts(moment)
        self._show_people(moment, standing.cast)
        for name, editor in self._editors.items():
            editor.setAccessibleName(f"{name} photo {standing.number}")
        self.graph.setVisible(bool(moment.commonsense.basis))
        self.add_bridge.setVisible(bool(moment.sentence.text) and not (standing.bridged or standing.last))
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
        self.landmark.show_text(moment.sight)
        self._landmark_row.setVisible(bool(moment.photo.landmark or moment.landmark))

    def _show_people(self, moment: Moment, cast: tuple[Person, ...]) -> None:
        tagged = moment.photo.people
        there = present(moment.people, tagged, moment.note, cast)
        everyone = dict.fromkeys([*cast, *present(None, tagged, "", cast)])
        self.people.show_chips([Chip(p.name, p.name, p in there, "Tick who is in this photo") for p in everyone])
        self._people_row.setVisible(bool(everyone))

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
        wanted, in_hand = self._open or self._hovered, self._session.photo == self.photo or self._hovered
        self._caption_row.setVisible(wanted)
        self._note_row.setVisible(wanted or bool(self.note.toPlainText()))
        for tools in (self._tools, self.frame.tools):
            tools.setVisible(in_hand)
        for line in (self.sentence, self.bridge):
            line.show_tools(in_hand)

    def _tick(self, name: str) -> None:
        names = [chip.key for chip in self.people.chips if chip.ticked != (chip.key == name)]
        self._session.select(self.photo)
        self._session.edit("Tick Person", partial(edits.with_people, photo=self.photo, names=names))

    def _type(self, name: str, change: Callable[[Story, str, str], Story], text: str) -> None:
        self._session.edit(name, lambda story: change(story, self.photo, text), gesture=self.photo)


def _fact(name: str, field: QWidget) -> QWidget:
    label = plain_label("fact-name", name)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    return boxed(row(label, field, wide=field))
