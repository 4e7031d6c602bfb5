"""The part of the settings that chooses other models and servers."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPushButton, QWidget

from vistdesk.inference.chat.lineup import Lineup
from vistdesk.system.errors import VistdeskError
from vistdesk.ui.state import preferences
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

    def __init__(self, chosen: Callable[[], object]) -> None:
        super().__init__()
        self._chosen = chosen
        self.fields: dict[str, QLineEdit] = {}
        form = QFormLayout(horizontalSpacing=20, verticalSpacing=8)
        for key, (label, empty) in FIELDS.items():
            self.fields[key] = field = named(QLineEdit(placeholderText=empty), label)
            field.textChanged.connect(self._show)
            form.addRow(label, field)
        self.send_photos = QCheckBox("Send photos to a writer on another computer")
        self.send_photos.toggled.connect(self._show)
        form.addRow("", self.send_photos)
        hint = (
            "A model is a Hugging Face name, a folder, or its server’s name for it. A server speaks the OpenAI "
            "protocol, as Ollama does at localhost:11434."
        )
        self.verdict = plain_label("message", wrap=True)
        self.verdict.setMinimumHeight(5 * self.verdict.fontMetrics().lineSpacing() + 10)  # the longest warning
        self.use = QPushButton("Use These Models", autoDefault=False)
        self.use.clicked.connect(self._use)
        ending = row(self.verdict, self.use, spacing=16, wide=self.verdict)
        self.setLayout(column(plain_label("hint", hint, wrap=True), form, ending, spacing=12))
        self.show_stored()
        self.ensurePolished()
        self.setMinimumSize(520, self.heightForWidth(520))

    def show_stored(self) -> None:
        """Even an address that is none, so that it can be mended."""
        for key, text in preferences.stored_models().items():
            self.fields[key].setText(text)
        self.send_photos.setChecked(preferences.lineup().send_photos_to_writer)
        self._show()

    def _texts(self) -> dict[str, str]:
        return {key: field.text().strip() for key, field in self.fields.items()}

    def _show(self) -> None:
        current = preferences.lineup()
        try:
            typed = Lineup(current.device, **self._texts(), send_photos_to_writer=self.send_photos.isChecked())
        except VistdeskError as error:
            self.verdict.setText(str(error))
            self.use.setEnabled(False)
            return
        is_new = typed != current or self._texts() != preferences.stored_models()
        verdict = typed.warning or "vistdesk sends your photos and stories to no other computer."
        self.verdict.setText(f"Not in use yet. With these models: {verdict}" if is_new else verdict)
        self.use.setEnabled(is_new)

    def _use(self) -> None:
        preferences.save_models(**self._texts(), send_photos_to_writer=self.send_photos.isChecked())
        self._chosen()
        self._show()
