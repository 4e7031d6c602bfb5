"""Exporting, importing, and sharing the library with another window."""

import time
from functools import partial

from pypdf import PdfReader
from PySide6.QtGui import QGuiApplication

from tests.scripted import make_photo
from vistdesk.export.formats import FORMATS
from vistdesk.export.job import Job
from vistdesk.export.saving import export
from vistdesk.library.store import Library
from vistdesk.story import edits
from vistdesk.ui.dialogs import export_status, standard
from vistdesk.ui.dialogs.export import ExportDialog
from vistdesk.ui.dialogs.export_status import ExportStatus


def rename(user, title):
    user.session.edit("Rename", lambda story: edits.with_title(story, title), rewrites=False)


def test_each_format_has_a_preview_in_which_markup_is_text(user):
    rename(user, "Zoë & <b> 冰島")
    user.click(user.window.header.export)
    dialog = user.window.findChild(ExportDialog)
    for place, known in enumerate(FORMATS):
        dialog.formats.setCurrentRow(place)
        user.until(lambda: "Preparing" not in dialog.preview.toPlainText())
        text = dialog.preview.toPlainText()
        suffix, shown = known.suffixes[0], text.count("\ufffc")
        pictures = {".png": 1, ".svg": 1, ".txt": 0, ".json": 0, ".graphml": 0}.get(suffix, 5)
        assert shown >= 4 if suffix in (".pdf", ".mp4") else shown == pictures
        assert ("Zoë & <b> 冰島" in text) == (suffix not in (".pdf", ".mp4", ".jpg", ".png", ".svg", ".graphml"))
        assert dialog.options.everything.isVisible() == (suffix in (".vistdesk", ".json"))
        assert "paths of your photos" not in dialog.caution.text()
    dialog.options.everything.click()
    user.until(lambda: "paths of your photos" in dialog.caution.text())
    dialog.formats.setCurrentRow(1)
    dialog.reject()
    user.session.previews.wait()


def test_a_books_choices_are_kept_with_the_story_and_its_file_is_offered(user, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(standard, "show_file", opened.append)
    user.click(user.window.header.export)
    dialog = user.window.findChild(ExportDialog)
    dialog.formats.setCurrentRow(1)
    dialog.options.paper.setCurrentText("Square book")
    dialog.options.full_page.menu().actions()[1].trigger()
    dialog.options.dedication.setText("For Ann")
    user.click(dialog.save)
    user.choose_file(book := tmp_path / "day.pdf")
    status = user.window.findChild(ExportStatus)
    user.until(status.copy.isVisible)
    for button in (status.open_it, status.show_it, status.copy):
        button.click()
    assert opened == [book, tmp_path]
    assert [url.toLocalFile() for url in QGuiApplication.clipboard().mimeData().urls()] == [book.as_posix()]
    QGuiApplication.clipboard().clear()
    page = PdfReader(book).pages[1]
    assert (page.extract_text(), page.mediabox.width) == ("For Ann", page.mediabox.height)
    assert "150 pixels an inch" in status.caution.text()
    user.wait()
    saved = Library().get(1)
    assert (saved.dedication, [moment.full_page for moment in saved.moments[:3]]) == ("For Ann", [False, True, False])


def test_a_film_shows_its_progress_and_can_be_cancelled(user, tmp_path, monkeypatch):
    def held(report, progress):
        report(progress)
        while progress.stage == "film":
            time.sleep(0.01)
            report(progress)

    monkeypatch.setattr(export_status, "export", lambda job, report: export(job, partial(held, report)))
    (folder := tmp_path / "out").mkdir()
    job = Job(user.session.story, user.session.library.copies, folder / "day.mp4", narration=False)
    (status := ExportStatus(user.window, user.session, job)).show()
    user.until(lambda: "Making the film" in status.activity.label.text())
    status.activity.cancel.click()
    user.window.close()
    assert list(folder.iterdir()) == []


def test_a_refused_export_is_explained(user, tmp_path):
    photo = make_photo(tmp_path / "mine.jpg")
    ExportStatus(user.window, user.session, Job(user.session.story, user.session.library.copies, photo)).show()
    user.until(lambda: "mine.jpg is a photo" in user.warning)


def test_a_dropped_story_opens_and_can_be_edited(start, story, copies, tmp_path):
    export(Job(story, copies, tmp_path / "day.VISTDESK", everything=True))
    (tmp_path / "cut.vistdesk").write_bytes(b"PK")
    user = start()
    user.drop([tmp_path / "cut.vistdesk"])
    assert ("cut.vistdesk cannot be imported" in user.warning, user.session.story) == (True, None)
    user.drop([tmp_path / "day.VISTDESK"])
    assert user.session.story == story
    user.session.edit_photo("Note", lambda story, photo: edits.with_note(story, photo, "windy"))
    user.wait()
    assert "windy" in Library().get(1).moments[0].sentence.text


def test_a_window_shows_what_is_saved_or_deleted_elsewhere(user, start, story, copies):
    other = start()
    rename(other, "Theirs")
    Library().add(story, copies)
    user.until(lambda: user.window.header.title.toPlainText() == "Theirs" and user.window.sidebar.stories.ids == [2, 1])
    user.session.edit_photo("Rotate", lambda story, photo: edits.with_sentence(story, photo, "photo", "Mine."))
    other.until(lambda: other.reads()[0] == "Mine.")
    other.session.history.undo()
    other.wait()
    assert (Library().get(1).title, Library().get(1).moments[0].sentence.text) == (story.title, "Mine.")
    other.session.delete()
    user.until(lambda: user.session.story is None)
    assert Library().find() == [2]


def test_a_save_from_elsewhere_right_after_the_windows_own_is_noticed(user, monkeypatch):
    def and_another(*arguments):
        save(*arguments)
        Library().replace(1, edits.with_title(Library().get(1), "Theirs"))

    save = user.session.library.replace
    monkeypatch.setattr(user.session.library, "replace", and_another)
    rename(user, "Mine")
    user.until(lambda: user.window.header.title.toPlainText() == "Theirs")


def test_an_undo_that_cannot_be_made_does_not_run_backwards_later(user):
    rename(user, "Mine")
    user.wait()
    Library().set_deleted(1, True)
    user.until(lambda: user.session.story is None)
    user.session.history.undo()
    assert not user.session.history.canRedo()


def test_two_windows_that_write_one_story_make_no_copies(user, start):
    other = start()
    user.session.edit("Another", edits.another_story)
    other.session.edit_photo("Note", lambda story, photo: edits.with_note(story, photo, "windy"))
    user.wait()
    other.wait()
    user.until(lambda: user.session.story == other.session.story == Library().get(1))
    story = user.session.story
    assert (Library().find(), story.settings.seed, story.moments[0].note) == ([1], 1, "windy")


def test_edits_of_one_story_in_two_windows_at_once_are_both_kept(user, start):
    other = start()
    rename(user, "Mine")
    rename(other, "Theirs")
    user.session.autosave.flush()
    other.wait()
    user.wait()
    assert [entry.title.text for entry in Library().entries()] == ["Mine (from another window)", "Theirs"]
    assert "kept as story 2" in other.warning
