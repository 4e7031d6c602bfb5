"""What only the owner knows: a few words about the day, who was there, where, and the occasion."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QLineEdit, QMenu, QWidget

from vistdesk.story import edits
from vistdesk.story.cast import Person, cast_of, present, spelled
from vistdesk.story.limits import MAX_ABOUT, MAX_DETAIL, MAX_PEOPLE
from vistdesk.story.value import Story
from vistdesk.ui.state import preferences
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.chips import Chip, Chips
from vistdesk.ui.widgets.editor import Editor
from vistdesk.ui.widgets.theme import column, named, plain_label, row

_ABOUT = "Such as: Maya turned 30. We missed the last tram."
_OCCASION = "Such as a birthday picnic"
_MOST_OFFERED = 6


class Details(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("panel")
        self._session = session
        self._offered: dict[str, Person] = {}
        self.about = Editor("field", "About this day", _ABOUT, may_be_empty=True, lines=3)
        self.left = plain_label("hint")
        self.left.setMinimumWidth(1)
        self.people = _line("Who", "Such as my sister Maya, her son Leo", MAX_PEOPLE)
        self.place, self.occasion = _line("Where", "Such as Lisbon"), _line("Occasion", _OCCASION)
        self.cast, self.occasions = Chips(), Chips()
        self.voice, self.tone = preferences.VOICE.box("Voice"), preferences.TONE.box("Tone")
        self.teller = named(QComboBox(minimumContentsLength=7), "You are")
        self.teller.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._lines = {"people": self.people, "place": self.place, "occasion": self.occasion}
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        def labelled(field: QWidget, *below: QWidget) -> QWidget:
            field.setAcceptDrops(False)  # so that dropped photos reach the window
            name = row(plain_label("field-name", field.accessibleName()), None, *[self.left] * (field is self.about))
            (box := QWidget()).setLayout(column(name, field, *below, None, spacing=4))
            return box

        self._teller_box = labelled(self.teller)
        telling = row(labelled(self.place), labelled(self.voice), labelled(self.tone), spacing=8)
        telling.setStretch(0, 1)
        who = row(people := labelled(self.people), self._teller_box, spacing=8, wide=people)
        grid = QGridLayout(self)
        grid.setContentsMargins(16, 12, 16, 10)
        grid.setHorizontalSpacing(20)
        grid.setVerticalSpacing(10)
        grid.addWidget(labelled(self.about), 0, 0)
        grid.addLayout(column(who, self.cast, None, spacing=3), 0, 1)
        grid.addLayout(telling, 1, 0)
        grid.addWidget(labelled(self.occasion, self.occasions), 1, 1)
        for side in (0, 1):
            grid.setColumnStretch(side, 1)
        self._order_tabs()

    def _connect(self) -> None:
        session = self._session
        self.about.typed.connect(partial(self._type, "about"))
        self.about.left.connect(session.history.end_gesture)
        for name, line in self._lines.items():
            line.textEdited.connect(partial(self._type, name))
            line.editingFinished.connect(session.history.end_gesture)
        self.people.editingFinished.connect(self._remember)
        self.voice.currentIndexChanged.connect(lambda: self._change("voice", self.voice.currentData()))
        self.tone.currentIndexChanged.connect(lambda: self._change("tone", self.tone.currentData()))
        self.teller.activated.connect(self._choose_teller)
        self.cast.chosen.connect(self._toggle_person)
        self.cast.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.cast.customContextMenuRequested.connect(self._offer_to_forget)
        self.occasions.chosen.connect(self._choose_occasion)
        for chips in (self.cast, self.occasions):
            chips.grew.connect(self._order_tabs)

    def show_story(self, story: Story) -> None:
        settings = story.settings
        self.about.show_text(settings.about)
        left = MAX_ABOUT - len(settings.about)
        self.left.setText(f"{left} characters left" if left < MAX_ABOUT / 3 else "What the photos don’t show")
        for name, line in self._lines.items():
            if " ".join(line.text().split()) != getattr(settings, name):
                line.setText(getattr(settings, name))
                line.setCursorPosition(0)
        for box, value in ((self.voice, settings.voice), (self.tone, settings.tone)):
            with QSignalBlocker(box):
                box.setCurrentIndex(box.findData(value))
        self._show_cast(story)
        self._show_occasions(story)

    def _show_cast(self, story: Story) -> None:
        """How the line was read, and then those who are a click away: tagged in the photos, or remembered."""
        cast = cast_of(story.settings.people)
        known = {person.name: person for person in self._session.people}
        tagged = [
            p for moment in story.moments for p in present(None, moment.photo.people, "", [*cast, *known.values()])
        ]
        taken = {person.name.casefold() for person in cast}
        offered = {p.name: p for p in (*tagged, *known.values()) if p.name.casefold() not in taken}
        self._offered = dict(list(offered.items())[:_MOST_OFFERED])
        self.cast.show_chips(
            [Chip(p.name, " · ".join(filter(None, [p.name, p.relation])), True, "Take out of this story") for p in cast]
            + [Chip(p.name, f"+ {p.name}", False, f"Add {spelled([p])}") for p in self._offered.values()]
        )
        names = ["Not listed", *(person.name for person in cast)]
        if names != [self.teller.itemText(place) for place in range(self.teller.count())]:
            self.teller.clear()
            self.teller.addItems(names)
        self.teller.setCurrentIndex(next((place for place, person in enumerate(cast, 1) if person.teller), 0))
        self.teller.setEnabled(bool(cast))

    def _show_occasions(self, story: Story) -> None:
        """A wrong guess colours every sentence, so the user should see it, and what came close."""
        guess = story.chapters[0].occasion
        self.occasion.setPlaceholderText(f"Guessed: {guess.text}" if guess.text else _OCCASION)
        current = story.settings.occasion or guess.text
        names = dict.fromkeys([guess.text, *guess.others] if guess.others else [])
        self.occasions.show_chips([Chip(name, name, name == current) for name in names])

    def _order_tabs(self) -> None:
        stops = [self.about, self.people, self.teller, *self.cast.buttons, self.place, self.voice, self.tone]
        for first, second in pairwise([*stops, self.occasion, *self.occasions.buttons]):
            self.setTabOrder(first, second)

    def _cast(self) -> tuple[Person, ...]:
        return cast_of(self._session.story.settings.people) if self._session.story else ()

    def _toggle_person(self, name: str) -> None:
        cast = [person for person in self._cast() if person.name != name]
        if added := self._offered.get(name):
            cast.append(replace(added, teller=added.teller and not any(person.teller for person in cast)))
        self._change("people", spelled(cast))
        self._remember()

    def _choose_teller(self, chosen: int) -> None:
        cast = [replace(person, teller=place == chosen) for place, person in enumerate(self._cast(), 1)]
        self._change("people", spelled(cast))
        self._remember()

    def _choose_occasion(self, name: str) -> None:
        """Going back to the guess leaves each chapter its own."""
        if story := self._session.story:
            self._change("occasion", "" if name == story.chapters[0].occasion.text else name)

    def _offer_to_forget(self, point: QPoint) -> None:
        for person in self._session.people:
            if person.name in self._offered and self.cast.button(person.name).geometry().contains(point):
                menu = QMenu(self)
                menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                menu.addAction("Don’t Offer This Name Again").triggered.connect(
                    lambda _, name=person.name: self._session.forget(name)
                )
                menu.popup(self.cast.mapToGlobal(point))

    def _remember(self) -> None:
        self._session.remember(self._cast())

    def _type(self, name: str, value: str) -> None:
        self._change(name, value, gesture=name)

    def _change(self, name: str, value: str, gesture: str | None = None) -> None:
        if story := self._session.story:
            settings = replace(story.settings, **{name: value})  # type: ignore[arg-type]
            change = partial(edits.with_settings, settings=settings)
            self._session.edit(f"Change {name.capitalize()}", change, gesture=gesture)


def _line(name: str, example: str, limit: int = MAX_DETAIL) -> QLineEdit:
    return named(QLineEdit(placeholderText=example, maxLength=limit), name)
