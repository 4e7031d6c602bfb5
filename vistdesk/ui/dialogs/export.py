"""The dialog that shows a story in each format before it is exported."""

from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QRectF, Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QTextDocument
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QPushButton, QTextBrowser, QWidget

from vistdesk.export import privacy
from vistdesk.export.document import document_of
from vistdesk.export.formats import FORMATS, Format
from vistdesk.export.job import Job, Paper
from vistdesk.export.output import Output
from vistdesk.export.templates import filled
from vistdesk.system.errors import VistdeskError
from vistdesk.ui.dialogs import standard
from vistdesk.ui.state import preferences
from vistdesk.ui.state.session import Session
from vistdesk.ui.widgets.theme import column, named, plain_label, row

_WIDTH = 560
"""Of a page in the preview."""
_PLAIN = (".txt", ".json", ".graphml")
_PAPERED = (".pdf", ".docx")
_MOST_TEXT = 30_000


@dataclass(frozen=True)
class _Preview:
    caution: str
    text: str = ""
    html: str = ""
    pictures: tuple[QImage, ...] = ()
    """In `html`, each is named by its number."""


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, job: Job) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Story")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._job, self._background = session, job, session.previews
        self._wanted: list[Job] = []
        self.formats = named(QListWidget(), "Format")
        self.formats.setObjectName("formats")
        self.formats.addItems([f"{known.name} ({known.suffixes[0]})" for known in FORMATS])
        self.formats.setFixedWidth(230)
        self.about, self.caution = plain_label("hint", wrap=True), plain_label("message", wrap=True)
        self.preview = named(QTextBrowser(openLinks=False), "Preview")
        self.preview.setObjectName("preview")
        self.paper = preferences.PAPER.box()
        self.paper.setCurrentIndex(self.paper.findData(preferences.PAPER.get()))
        self.everything = QCheckBox("With paths, GPS and notes")
        self.everything.toggled.connect(self._choose)
        self.save, cancel = QPushButton("Save…", default=True), QPushButton("Cancel", autoDefault=False)
        self.save.setProperty("primary", True)
        choices = column(self.formats, self.about, self.paper, self.everything, spacing=10, wide=self.formats)
        buttons = row(self.caution, cancel, self.save, spacing=10, wide=self.caution)
        both = row(choices, self.preview, spacing=18, wide=self.preview)
        self.setLayout(column(both, buttons, spacing=16, margins=(22, 22, 22, 18), wide=both))
        self.about.setFixedWidth(230)
        self.resize(_WIDTH + 370, max(parent.height() - 60, 420))
        self.formats.setCurrentRow([*preferences.FORMAT.options].index(preferences.FORMAT.get()))
        self.formats.currentRowChanged.connect(self._choose)
        self.paper.currentIndexChanged.connect(self._choose)
        self.save.clicked.connect(self._save)
        cancel.clicked.connect(self.reject)
        self.finished.connect(self._wanted.clear)
        self._choose()

    @property
    def _format(self) -> Format:
        return FORMATS[self.formats.currentRow()]

    def _choose(self) -> None:
        suffix, paper = self._format.suffixes[0], cast(Paper, self.paper.currentData())
        preferences.FORMAT.set(suffix)
        preferences.PAPER.set(paper)
        self.about.setText(self._format.about)
        self.paper.setVisible(suffix in _PAPERED)
        self.everything.setVisible(private := "everything" in self._format.options)
        self.caution.clear()
        self.preview.setPlainText("Preparing the preview…")
        self._job = job = replace(
            self._job, target=Path(f"story{suffix}"), paper=paper, everything=private and self.everything.isChecked()
        )
        wanted, make = self._wanted, partial(_preview, self._format, job, self.devicePixelRatioF())
        wanted[:] = [job]

        def is_wanted() -> bool:
            return any(each is job for each in list(wanted))

        self._background.run(
            lambda: make() if is_wanted() else None, lambda made: self._show(made) if is_wanted() else None
        )

    def _show(self, future: "Future[_Preview | None]") -> None:
        try:
            made = future.result()
        except (VistdeskError, OSError) as error:
            self.preview.setPlainText(f"There is no preview: {error}")
            return
        assert made
        self.caution.setText(made.caution)
        document = QTextDocument(self.preview, documentMargin=16)
        for number, picture in enumerate(made.pictures):
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"picture:{number}"), picture)
        if made.html:
            document.setHtml(made.html)
        else:
            document.setPlainText(made.text)
        self.preview.document().clear()
        self.preview.setDocument(document)

    def _save(self) -> None:
        session, job, parent = self._session, self._job, self.parentWidget() or self
        self.accept()
        standard.ask_where_to_export(
            parent, job.story.title.text, self._format, lambda path: session.export(replace(job, target=path))
        )


def _preview(chosen: Format, job: Job, density: float) -> _Preview:
    """Pages and pictures as they will be. Where another program does the layout, an approximation of it."""
    suffix, page, cautions = job.target.suffix, None, privacy.caution(job)
    if suffix in (*_PLAIN, ".svg"):
        with Output() as output:
            chosen.write(job, output)
            content = b"".join(output.content(job.target))
    if suffix in _PLAIN:
        text = content.decode()
        return _Preview(" ".join(cautions), text[:_MOST_TEXT] + "\n…" * (len(text) > _MOST_TEXT))
    if suffix in (".pdf", ".png"):
        from vistdesk.export.formats.typeset import caution, previews

        pictures, cautions = [_framed(png, density) for png in previews(job, round(90 * density))], caution(job)
    elif suffix == ".svg":
        pictures = [_drawn(content, density)]
    else:
        page, side = document_of(job.story, job.copies), round(_WIDTH * density)
        pictures = [QImage.fromData(jpeg.content) for each in page.passages for jpeg in page.jpegs(each, side)]
    widths = [each.width() / density if suffix == ".svg" else _WIDTH for each in pictures]
    html = "".join(filled("preview.html", page=page, widths=widths, numbers=iter(range(len(pictures))), width=_WIDTH))
    return _Preview(" ".join(cautions), html=html, pictures=tuple(pictures))


def _framed(png: bytes, density: float) -> QImage:
    """At the size that it is shown, since the view would scale it coarsely."""
    page = QImage.fromData(png).scaledToWidth(round(_WIDTH * density), Qt.TransformationMode.SmoothTransformation)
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
