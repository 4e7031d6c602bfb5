"""Follow an export while the window stays free, and then offer what to do with its files."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QPushButton, QWidget

from vistdesk.export.job import Exported, Job
from vistdesk.export.saving import export
from vistdesk.ui.dialogs import standard
from vistdesk.ui.state.background import Task
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.notices import Activity
from vistdesk.ui.widgets.theme import Dialog, boxed, column, plain_label, row

_LONGEST_CAUTION = 400


class ExportStatus(Dialog):
    def __init__(self, parent: QWidget, session: Session, job: Job) -> None:
        super().__init__(parent, "Export")
        self._session, self._task = session, Task(session)
        self.message = plain_label("message", f"Exporting {job.target.name}", wrap=True)
        self.message.setMinimumWidth(420)
        self.caution = plain_label("hint", wrap=True)
        self.activity = Activity("Export")
        self.activity.setFixedWidth(420)
        self.open_it, self.show_it, self.copy, done = map(QPushButton, ("Open", "Show in Folder", "Copy", "Done"))
        done.setProperty("primary", True)
        self._offers = boxed(row(self.open_it, self.show_it, self.copy, None, done, spacing=10))
        self.setLayout(
            column(self.message, self.caution, self.activity, self._offers, spacing=14, margins=(22, 22, 22, 18))
        )
        for widget in (self.caution, self._offers):
            widget.hide()
        done.clicked.connect(self.accept)
        self.activity.cancel.setAutoDefault(False)
        self.activity.cancel.clicked.connect(self.reject)
        self.finished.connect(self._task.cancel)
        self._task.changed.connect(self._show_progress)
        self._task.run(partial(export, job), self._finish)

    def _show_progress(self) -> None:
        if self._task.busy:
            self.activity.follow(self._task.progress)

    def _finish(self, future: "Future[Exported]") -> None:
        self._task.close()
        if future.exception():
            self.reject()
        with self._session.explained():
            self._offer(future.result())

    def _offer(self, exported: Exported) -> None:
        self._session.noted.emit(f"Exported to {exported.whereabouts}")
        self.message.setText(f"Exported to {exported.whereabouts}.")
        self.caution.setText(caution := shortened([each.text for each in exported.cautions]))
        self.caution.setVisible(bool(caution))
        self.activity.hide()
        self._offers.show()
        self.open_it.setFocus()
        self.open_it.clicked.connect(lambda: standard.show_file(exported.target))
        self.show_it.clicked.connect(lambda: standard.show_file(exported.target.parent))
        self.copy.clicked.connect(lambda: self._copy(exported))
        self.adjustSize()

    def _copy(self, exported: Exported) -> None:
        """As files, which a chat or a mail attaches; and a lone picture as pixels too."""
        data, files = QMimeData(), [exported.target, *exported.files[:-1]]
        data.setUrls([QUrl.fromLocalFile(file.absolute()) for file in files])
        if len(files) == 1 and exported.target.suffix.lower() in (".jpg", ".jpeg", ".png"):
            data.setImageData(QImage(str(exported.target)))
        QGuiApplication.clipboard().setMimeData(data)
        self.copy.setText("Copied")


def shortened(cautions: list[str]) -> str:
    return " ".join(text if len(text) <= _LONGEST_CAUTION else f"{text[:_LONGEST_CAUTION]}…" for text in cautions)
