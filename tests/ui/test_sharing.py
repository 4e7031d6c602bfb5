"""Exporting, importing, and sharing the library with another window."""

from vistdesk.export.formats import FORMATS
from vistdesk.export.job import Job
from vistdesk.export.saving import export
from vistdesk.library.store import Library
from vistdesk.story import edits
from vistdesk.ui.dialogs.export import ExportDialog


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
        pictures = {".pdf": 4, ".png": 1, ".svg": 1, ".txt": 0, ".json": 0, ".graphml": 0}.get(known.suffixes[0], 5)
        assert text.count("\ufffc") == pictures
        assert ("Zoë & <b> 冰島" in text) == (known.suffixes[0] not in (".pdf", ".png", ".svg", ".graphml"))
        assert dialog.everything.isVisible() == (known.suffixes[0] in (".vistdesk", ".json"))
        assert "paths of your photos" not in dialog.caution.text()
    dialog.everything.click()
    user.until(lambda: "paths of your photos" in dialog.caution.text())
    dialog.formats.setCurrentRow(1)
    dialog.reject()
    user.session.previews.wait()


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
