"""The part of the settings that chooses other models and servers."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QFormLayout, QLineEdit, QPushButton, QWidget

from vistdesk.inference.chat.lineup import Lineup
from vistdesk.system.errors import VistdeskError
from vistdesk.ui.widgets.theme import column, named, plain_label, row

_OWN = "vistdesk’s own"
FIELDS = {
    "captioner": ("Captioner", _OWN),
    "captioner_server": ("Captioner’s server", "None"),
    "writer": ("Writer", _OWN),
    "writer_server": ("Writer’s server", "None"),
    "embedder": ("Embedder", _OWN),
}
"""Those of a Lineup, with their labels and what an empty one means."""


class ModelSettings(QWidget):
    """Nothing takes effect before the button is pressed, so that no photo goes to a half-typed address."""

    def __init__(self, lineup: Lineup, chosen: Callable[[Lineup], object]) -> None:
        super().__init__()
        self._lineup, self._chosen = lineup, chosen
        self.fields: dict[str, QLineEdit] = {}
        form = QFormLayout(horizontalSpacing=20, verticalSpacing=8)
        for key, (label, empty) in FIELDS.items():
            self.fields[key] = field = named(QLineEdit(getattr(lineup, key), placeholderText=empty), label)
            field.textChanged.connect(self._show)
            form.addRow(label, field)
        hint = (
            "A model is a Hugging Face name, a folder, or its server’s name for it. A server speaks the OpenAI "
            "protocol, as Ollama does at localhost:11434."
        )
        self.verdict = plain_label("message", wrap=True)
        self.use = QPushButton("Use These Models", autoDefault=False)
        self.use.clicked.connect(self._use)
        ending = row(self.verdict, self.use, spacing=16, wide=self.verdict)
        self.setLayout(column(plain_label("hint", hint, wrap=True), form, ending, spacing=12))
        self.setMinimumWidth(520)
        self._show()

    def _typed(self) -> Lineup:
        return replace(self._lineup, **{key: field.text().strip() for key, field in self.fields.items()})

    def _show(self) -> None:
        try:
            typed = self._typed()
        except VistdeskError as error:
            typed = self._lineup
            self.verdict.setText(str(error))
        else:
            verdict = typed.warning or "vistdesk sends your photos and stories to no other computer."
            self.verdict.setText(verdict if typed == self._lineup else f"Not in use yet. With these models: {verdict}")
        self.use.setEnabled(typed != self._lineup)

    def _use(self) -> None:
        self._lineup = self._typed()
        self._chosen(self._lineup)
        self._show()
