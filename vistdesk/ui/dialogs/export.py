"""The dialog that shows a story in each format before it is exported."""

from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QByteArray, QRectF, Qt, QUrl
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QTextDocument
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLineEdit, QListWidget, QPushButton, QTextBrowser, QWidget

from vistdesk.export.formats import FORMATS, Format
from vistdesk.export.job import Job
from vistdesk.export.templates import filled
from vistdesk.system.errors import VistdeskError
from vistdesk.system.progress import Progress, Report
from vistdesk.ui.dialogs import standard
from vistdesk.ui.dialogs.export_options import ExportOptions
from vistdesk.ui.dialogs.export_status import ExportStatus, shortened
from vistdesk.ui.state import preferences
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.theme import Dialog, column, named, plain_label, row

_WIDTH, _CHOICES_WIDTH = 560, 230
"""Of the pictures in the preview, and of the column beside it."""
_MARGIN = 16


@dataclass(frozen=True)
class _Shown:
    caution: str
    text: str = ""
    html: str = ""
    pictures: tuple[QImage, ...] = ()
    """In `html`, each is named by its number."""


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, job: Job) -> None:
        super().__init__(parent, "Export Story")
        self._session, self._job, self._background = session, job, session.previews
        self._wanted: list[Job] = []
        self.formats = named(QListWidget(), "Format")
        self.formats.setObjectName("formats")
        self.formats.addItems([f"{known.name} ({known.suffixes[0]})" for known in FORMATS])
        self.about, self.caution = plain_label("hint", wrap=True), plain_label("message", wrap=True)
        self.preview = named(QTextBrowser(openLinks=False), "Preview")
        self.preview.setObjectName("preview")
        self.preview.document().setDocumentMargin(_MARGIN)
        self.options = ExportOptions(session, job.story)
        self.save, cancel = QPushButton("Save…", default=True), QPushButton("Cancel", autoDefault=False)
        self.save.setProperty("primary", True)
        for widget in (self.formats, self.about, self.options):
            widget.setFixedWidth(_CHOICES_WIDTH)
        choices = column(self.formats, self.about, self.options, spacing=10, wide=self.formats)
        buttons = row(self.caution, cancel, self.save, spacing=10, wide=self.caution)
        both = row(choices, self.preview, spacing=18, wide=self.preview)
        self.setLayout(column(both, buttons, spacing=16, margins=(22, 22, 22, 18), wide=both))
        self.resize(_WIDTH + 340, max(parent.height() - 60, 420))
        self.formats.setCurrentRow([*preferences.FORMAT.options].index(preferences.FORMAT.get()))
        self.formats.currentRowChanged.connect(self._choose)
        self.options.changed.connect(self._choose)
        self.save.clicked.connect(self._save)
        cancel.clicked.connect(self.reject)
        self.finished.connect(self._wanted.clear)
        self._choose()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field shows its words in the preview, and does not save."""
        if not (event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self.options.finish_typing()
        super().done(result)

    @property
    def _format(self) -> Format:
        return FORMATS[self.formats.currentRow()]

    def _choose(self) -> None:
        chosen = self._format
        preferences.FORMAT.set(chosen.suffixes[0])
        self.about.setText(chosen.about)
        self.options.show_those_of(chosen)
        self.caution.clear()
        self.preview.setPlainText("Preparing the preview…")
        self._job = job = self.options.applied(replace(self._job, target=Path(f"story{chosen.suffixes[0]}")), chosen)
        wanted, density = self._wanted, self.devicePixelRatioF()
        wanted[:] = [job]

        def is_wanted() -> bool:
            return any(each is job for each in list(wanted))

        def go_on(progress: Progress) -> None:
            if not is_wanted():
                raise CancelledError

        self._background.run(
            lambda: _shown(job, density, go_on), lambda made: self._show(made) if is_wanted() else None
        )

    def _show(self, future: "Future[_Shown]") -> None:
        try:
            made = future.result()
        except (VistdeskError, OSError) as error:
            self.preview.setPlainText(f"There is no preview: {error}")
            return
        self.caution.setText(made.caution)
        document = QTextDocument(self.preview, documentMargin=_MARGIN)
        for number, picture in enumerate(made.pictures):
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"picture:{number}"), picture)
        if made.html:
            document.setHtml(made.html)
        else:
            document.setPlainText(made.text)
        self.preview.document().clear()
        self.preview.setDocument(document)

    def _save(self) -> None:
        self.accept()
        session, job, parent = self._session, self._job, self.parentWidget() or self

        def begin(path: Path) -> None:
            ExportStatus(parent, session, replace(job, target=path)).show()

        standard.ask_where_to_export(parent, job.story.title.text, self._format, begin)


def _shown(job: Job, density: float, report: Report) -> _Shown:
    from vistdesk.export.preview import is_paired, preview_of

    report(Progress("wait"))
    made = preview_of(job, round(_WIDTH * density), report)
    caution = shortened([each.text for each in made.cautions])
    if made.text:
        return _Shown(caution, made.text)
    pictures = [_drawn(made.svg, density)] if made.svg else [QImage.fromData(jpeg) for jpeg in made.pictures]
    if not (made.svg or made.document):
        pictures = [*map(_outlined, pictures)]
    widths = [picture.width() / density for picture in pictures]
    # A book's cover stands alone, so that its pages face each other as they will.
    layout = {"paired": is_paired(job), "alone": job.target.suffix == ".pdf", "width": _WIDTH, "widths": widths}
    html = "".join(filled("preview.html", page=made.document, numbers=iter(range(len(pictures))), **layout))
    return _Shown(caution, html=html, pictures=tuple(pictures))


def _outlined(page: QImage) -> QImage:
    with QPainter(page) as painter:
        painter.setPen(Qt.GlobalColor.gray)
        painter.drawRect(page.rect().adjusted(0, 0, -1, -1))
    return page


def _drawn(svg: bytes, density: float) -> QImage:
    renderer = QSvgRenderer(QByteArray(svg))
    size = renderer.defaultSize()
    scale = min(0.75 * density, (30e6 / (size.width() * size.height())) ** 0.5)
    picture = QImage(size * scale, QImage.Format.Format_RGB32)
    with QPainter(picture) as painter:
        renderer.render(painter, QRectF(picture.rect()))
    return picture
