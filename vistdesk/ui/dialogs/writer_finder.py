"""The part of the settings that finds a larger writer on this computer, and uses it, in one step."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from vistdesk.inference.chat.lineup import Lineup
from vistdesk.ui.state import preferences
from vistdesk.ui.state.background import Background
from vistdesk.ui.widgets.theme import column, plain_label, row

if TYPE_CHECKING:
    from vistdesk.inference.chat.discovery import Offer

_HINT = "A strong computer can run a larger model in Ollama or LM Studio. One that can see is shown your photos."


class WriterFinder(QWidget):
    def __init__(self, chosen: Callable[[], object]) -> None:
        super().__init__()
        self._chosen, self.background = chosen, Background(self)
        self.current, self.outcome = plain_label("message", wrap=True), plain_label("hint", _HINT, wrap=True)
        self.outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.look = QPushButton("Find a Larger Writer", autoDefault=False)
        self.revert = QPushButton("Use vistdesk’s Own", autoDefault=False)
        self.look.clicked.connect(self._look)
        self.revert.clicked.connect(lambda: self._use("", "", _HINT))
        self.setLayout(column(self.current, self.outcome, row(self.look, self.revert, None, spacing=10), spacing=10))

    def show_lineup(self, lineup: Lineup) -> None:
        is_own = not (lineup.writer or lineup.writer_server)
        writer = "vistdesk’s own writer" if is_own else lineup.writer or "the server’s first model"
        place = f"at {lineup.writer_runs_at}" if lineup.writer_runs_at else "on this computer"
        self.current.setText(f"Stories are written by {writer}, {place}. {lineup.warning}".strip())
        self.revert.setHidden(is_own)

    def _look(self) -> None:
        from vistdesk.inference.chat.discovery import find_writer

        self.look.setEnabled(False)
        self.outcome.setText("Looking on this computer…")
        self.background.run(find_writer, self._found)

    def _found(self, future: "Future[Offer]") -> None:
        self.look.setEnabled(True)
        offer = future.result()
        self.outcome.setText(offer.message)
        if offer.model:
            self._use(offer.server, offer.model, f"{offer.message} Choose Another Story to hear it.")

    def _use(self, server: str, model: str, outcome: str) -> None:
        preferences.save_models(writer=model, writer_server=server, send_photos_to_writer=False)
        self.outcome.setText(outcome)
        self._chosen()
