"""The graph that planned the story, beside its sentences, and the means to steer it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeySequence, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QWidget,
)

from vistdesk.story import edits
from vistdesk.story.cast import cast_of
from vistdesk.story.edits import Part
from vistdesk.story.graph import Node, Weights
from vistdesk.story.limits import MAX_DETAIL
from vistdesk.story.stretch import ranked_bridges, sentences
from vistdesk.story.value import Chapter, Idea, Source, Story
from vistdesk.ui.graph.canvas import ZOOM_STEP, Canvas
from vistdesk.ui.graph.outline import draw_outline, in_plain_words
from vistdesk.ui.graph.scene import bridge_nodes, draw, owner_facts
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.pictures import Pictures
from vistdesk.ui.widgets.theme import boxed, colours, column, icon, named, plain_label, quiet_button, row

_LEGEND = {kind: kind.title() for kind in ("theme", "before", "caption", "after", "bridge", "path")}
_WEIGHTS: dict[Weights, str] = {
    "cosine": "Weigh by meaning (cosine)",
    "pmi": "Weigh by shared words (PMI)",
    "learned-cosine": "Learnt from meaning",
    "learned-pmi": "Learnt from shared words",
}
_SOURCES: dict[Source, str] = {
    "commonsense": "the path",
    "knowledge": "the knowledge graph",
    "user": "the linking ideas that you added",
    "photo": "a photo that is not in the story",
    "about": "your words about the day",
    "sight": "a sight nearby",
    "time": "the time between the photos",
    "detail": "a detail of a photo",
}
_PLAN = "The ideas that the story follows. Click a photo for its others."
_NUMBERS = "Numbers: how well an idea follows, and leads on"
_ADVICE = "Choose an idea. Pin it to have it told, or ban it to have it left out."
_STEERED = ("before", "after", "bridge")


class GraphView(QWidget):
    def __init__(self, session: Session, pictures: Pictures) -> None:
        super().__init__()
        self._session, self._pictures = session, pictures
        self._drawn: tuple[object, ...] = ()
        self._rows: list[tuple[str, Part, str]] = []
        self._node: Node | None = None
        self._opened = ""
        """The photo whose other ideas the outline shows."""
        self.canvas = Canvas()
        self.full = QPushButton("Full Graph")
        self.full.setCheckable(True)
        self.full.setToolTip("Every idea and edge, with the weights that chose the path")
        self.sentences = named(QListWidget(), "Sentences")
        self.weights = named(QComboBox(), "How the edges are weighed")
        self.about = plain_label("hint", wrap=True)
        self.pin, self.ban = QPushButton(icon("pin"), "Pin"), QPushButton(icon("ban"), "Ban")
        self.side = named(QComboBox(), "Where your idea goes")
        self.idea = named(QLineEdit(placeholderText="to warm up by the fire", maxLength=MAX_DETAIL), "Your own idea")
        self.add = quiet_button("Add Your Idea", "add", labelled=False)
        self.zoom_out = quiet_button("Zoom Out", "less", labelled=False)
        self.zoom_in, self.fit = quiet_button("Zoom In", "add", labelled=False), quiet_button("Fit")
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.sentences.setObjectName("sentences")
        self.sentences.setWordWrap(True)
        self.sentences.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.sentences.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sentences.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or rows wrap too late
        self.sentences.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.sentences.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.sentences.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.sentences.setMinimumHeight(60)
        self.canvas.setMinimumHeight(40)
        self.about.setFixedHeight(3 * self.about.fontMetrics().lineSpacing() + 4)
        self.idea.setAcceptDrops(False)  # so that dropped photos reach the window
        for side in ("before", "after"):
            self.side.addItem(f"Your own idea, {side} this photo", side)
        for value, name in _WEIGHTS.items():
            self.weights.addItem(name, value)
        keys = boxed(row(*(plain_label(f"legend-{kind}", name) for kind, name in _LEGEND.items()), spacing=6))
        self._hint = plain_label("hint", wrap=True)
        self._hint.setMinimumWidth(1)
        top = row(self._hint, self.full, spacing=6, margins=(32, 2, 12, 4), wide=self._hint)
        self._legend = boxed(row(keys, None, self.zoom_out, self.zoom_in, self.fit, margins=(32, 0, 12, 0)))
        keys.setMinimumWidth(1)
        steering = column(
            self.about, row(self.pin, self.ban, spacing=8), self.side, row(self.idea, self.add, spacing=4), spacing=8
        )
        parts = column(self.weights, self.sentences, steering, spacing=6, margins=(10, 10, 10, 10), wide=self.sentences)
        panel = QScrollArea(widgetResizable=True)  # in a low window, its controls would be squeezed flat
        panel.setWidget(boxed(parts, "panel"))
        panel.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        panel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        panel.setFixedWidth(272)
        graph = column(top, self._legend, self.canvas, wide=self.canvas)
        self.setLayout(row(graph, panel, margins=(8, 0, 16, 10), wide=graph))

    def _connect(self) -> None:
        self._pin = self._action("Pin", ["P"], self.pin.click)
        self._ban = self._action("Ban", ["B"], self.ban.click)
        self._others = self._action("Other Ideas", ["Return"], lambda: self._toggle_ideas(self._session.photo))
        self._zooms = [
            self._action("Zoom In", ["+", "="], self.zoom_in.click),
            self._action("Zoom Out", ["-"], self.zoom_out.click),
            self._action("Fit", ["0"], self.fit.click),
        ]
        self.pin.clicked.connect(lambda: self._steer("pinned"))
        self.ban.clicked.connect(lambda: self._steer("banned"))
        self.zoom_in.clicked.connect(lambda: self.canvas.zoom(ZOOM_STEP))
        self.zoom_out.clicked.connect(lambda: self.canvas.zoom(1 / ZOOM_STEP))
        self.fit.clicked.connect(lambda: self.canvas.fit())
        self.weights.activated.connect(self._weigh)
        self.idea.returnPressed.connect(self._add_idea)
        self.add.clicked.connect(self._add_idea)
        self.canvas.pointed.connect(self._choose_node)
        self.canvas.double_clicked.connect(self.pin.click)
        self.canvas.photo_clicked.connect(self._toggle_ideas)
        self.canvas.resized.connect(self._show_session, Qt.ConnectionType.QueuedConnection)
        self.full.toggled.connect(self._switch)
        self._switch(False)
        self.sentences.currentRowChanged.connect(self._choose_sentence)
        self._pictures.loaded.connect(self.canvas.viewport().update)
        self._session.changed.connect(self._show_session)
        self._session.revealed.connect(lambda: self._reveal())

    def _action(self, name: str, keys: list[str], do: Callable[[], object]) -> QAction:
        action = QAction(name, self.canvas)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: do())
        self.canvas.addAction(action)
        return action

    def open_ideas(self, photo: str) -> None:
        self._opened = photo
        self._show_session()
        self._reveal()

    def _toggle_ideas(self, photo: str) -> None:
        self._session.select(photo)
        self._opened = "" if photo == self._opened else photo
        self._show_session()
        if not self._opened:
            self._reveal()

    def _switch(self, full: bool) -> None:
        self.canvas.zooms = full
        self._legend.setVisible(full)
        self.weights.setVisible(full)
        for action in self._zooms:
            action.setVisible(full)
        self._others.setVisible(not full)
        self._show_session()
        self._reveal()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_session()
        self._reveal()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and self._drawn:
            self._show_session()

    def _show_session(self) -> None:
        session = self._session
        if not (session.story and self.isVisible()):
            return
        number, chapter = next(
            (c, chapter)
            for c, chapter in enumerate(session.story.chapters)
            if any(m.photo.id == session.photo for m in chapter.moments)
        )
        self.weights.setCurrentIndex(self.weights.findData(session.story.weights))
        self._draw(session.story, number, chapter)
        hint, chapters = _NUMBERS if self.full.isChecked() else _PLAN, len(session.story.chapters)
        self._hint.setText(f"Chapter {number + 1} of {chapters}. {hint}" if chapters > 1 else hint)
        self._show_sentences(session.story)
        self._show_selection(session.story)

    def _draw(self, story: Story, number: int, chapter: Chapter) -> None:
        canvas, full, cast = self.canvas, self.full.isChecked(), cast_of(story.settings.people)
        bridged = {story.moments[s.photo].photo.id for s in sentences(story) if s.kind == "bridge"}
        room = canvas.width() - canvas.verticalScrollBar().sizeHint().width()
        columns = [
            (m.photo, bridge_nodes(m), m.bridge and m.bridge.rivals, owner_facts(m, cast)) for m in chapter.moments
        ]
        outline = None if full else (bridged, self._opened, room)
        drawn = (self._session.story_id, number, full), chapter.graph, columns, outline, colours()
        if drawn == self._drawn:
            return
        same, self._drawn = drawn[:1] == self._drawn[:1], drawn
        canvas.nodes = []
        canvas.nodes = (
            draw(canvas.scene(), chapter, self._pictures, cast)
            if full
            else draw_outline(
                canvas.scene(), chapter, self._pictures, cast=cast, bridged=bridged, opened=self._opened, room=room
            )
        )
        if same:
            canvas.refit()
        else:
            canvas.fit(readable=True)

    def _show_sentences(self, story: Story) -> None:
        rows: list[tuple[str, Part, str]] = [
            (story.moments[s.photo].photo.id, s.kind, s.text or f"Photo {s.photo + 1} has no sentence yet.")
            for s in sentences(story)
        ]
        with QSignalBlocker(self.sentences):
            if rows != self._rows:
                self._rows = rows
                self.sentences.clear()
                for _, part, text in rows:
                    item = QListWidgetItem(text, self.sentences)
                    font = self.sentences.font()
                    font.setItalic(part == "bridge")
                    item.setFont(font)
            places = {(photo, part): place for place, (photo, part, _) in enumerate(rows)}
            photo = self._session.photo
            self.sentences.setCurrentRow(places.get((photo, self._session.part), places[photo, "photo"]))

    def _show_selection(self, story: Story) -> None:
        photo, part, _ = self._rows[self.sentences.currentRow()]
        bridge, chosen = story.moment(photo).bridge, None
        path = {node for chapter in story.chapters for node in chapter.graph.path}
        for item in self.canvas.nodes:
            node = item.node
            if part == "bridge" and bridge:
                places = (photo, "after"), (photo, "bridge"), (bridge.to, "before")
                lit = node.text == bridge.idea and (node.photo, node.kind) in places
            else:
                lit = node.id in path and node.photo == photo and node.kind in ("before", "caption", "after")
            # IDs shift when a caption's ideas change, and phrases do not.
            same = self._node is not None and (node.photo, node.kind, node.text) == (
                photo,
                self._node.kind,
                self._node.text,
            )
            if (lit, same) != (item.lit, item.chosen):
                item.lit, item.chosen = lit, same
                item.update()
            chosen = item if same else chosen
        self._node = chosen.node if chosen else None
        state = chosen.node.state if chosen and chosen.node.kind in _STEERED else None
        is_bridge = chosen is not None and chosen.node.kind == "bridge"
        for button, action, name, taken in (
            (self.pin, self._pin, "Pin", "pinned"),
            (self.ban, self._ban, "Ban", "banned"),
        ):
            for control in (button, action):
                control.setEnabled(state is not None and not (taken == "banned" and is_bridge))
                control.setText(f"Un{name.lower()}" if state == taken else name)
        self.about.setText(_described(chosen.node, story, full=self.full.isChecked()) if chosen else _ADVICE)
        self.canvas.setAccessibleDescription(self.about.text())

    def _reveal(self) -> None:
        if self.isVisible():
            for item in self.canvas.nodes:
                if item.lit:
                    self.canvas.ensureVisible(item, 20, 10)

    def _choose_node(self, node: Node | None) -> None:
        self._node = node
        if node:
            shown = any((photo, part) == (node.photo, node.kind) for photo, part, _ in self._rows)
            self._session.select(node.photo, "bridge" if shown else "photo")
            if node.kind in ("before", "after"):
                self.side.setCurrentIndex(self.side.findData(node.kind))
        self._show_session()

    def _choose_sentence(self, place: int) -> None:
        if place >= 0:
            self._node = None
            self._session.select(*self._rows[place][:2], reveal=True)

    def _steer(self, state: str) -> None:
        node = self._node
        if node and node.kind == "bridge":
            name, idea = ("Unpin", "") if node.state == "pinned" else ("Pin", node.text)
            self._session.edit(f"{name} Bridge", partial(edits.with_bridge_idea, photo=node.photo, idea=idea))
            self._choose_node(node)  # its sentence may only now be in the list
        elif node and (node.kind == "before" or node.kind == "after"):
            name, change = ("Pin", edits.pinned) if state == "pinned" else ("Ban", edits.banned)
            if node.state == state:
                name, change = f"Un{name.lower()}", edits.released
            self._session.edit(f"{name} Idea", partial(change, photo=node.photo, idea=Idea(node.kind, node.text)))

    def _weigh(self) -> None:
        self._session.edit("Change Weights", partial(edits.with_weights, weights=self.weights.currentData()))

    def _add_idea(self) -> None:
        idea = Idea(self.side.currentData(), " ".join(self.idea.text().split()))
        self._session.edit("Add Idea", partial(edits.pinned, photo=self._session.photo, idea=idea))
        self.idea.clear()
        self._choose_node(Node("", idea.side, idea.text, self._session.photo))


def _described(node: Node, story: Story, *, full: bool) -> str:
    if node.kind == "bridge" and (bridge := (moment := story.moment(node.photo)).bridge):
        ranked, place = ranked_bridges(story), story.moments.index(moment)
        use = "Pin it to use it."
        if node.text == (bridge.chosen or bridge.idea) and place in ranked:
            use = f"It is told from {len(story.moments) + ranked.index(place) + 1} sentences."
        rival = next((rival for rival in bridge.rivals if rival.idea == node.text), None)
        if rival and full:
            return f"From {_SOURCES[rival.source]}. It scores {rival.perplexity:.0f}; lower is better. {use}"
        return f"To link two photos: “{in_plain_words(node.text)}”. {use}"
    if node.kind not in _STEERED:
        return "Every way to tell the story has this. What a photo shows is corrected in the Story view."
    taken = any(node.id in chapter.graph.path for chapter in story.chapters)
    state = {"pinned": "Pinned", "banned": "Banned", "free": "The story follows it" if taken else "Not used"}
    return f"{_LEGEND[node.kind]}: “{node.text}”. {state[node.state]}."
