import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox

from vistdesk.library.backups import back_up
from vistdesk.library.store import Library
from vistdesk.story.edits import with_title
from vistdesk.system.errors import VistdeskError
from vistdesk.ui.dialogs.backups import open_library


def press(name):
    box = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMessageBox) and w.isVisible())
    text = box.text()
    next(button for button in box.buttons() if button.text().replace("&", "").startswith(name)).click()
    return text


def choose(path):
    dialog = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QFileDialog) and w.isVisible())
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()


def rename(user, title):
    user.session.edit("Rename", lambda story: with_title(story, title), rewrites=False)


def restore(user, path):
    user.menu("Restore Library").trigger()
    choose(path)
    press("Restore")


def test_the_file_menu_backs_up_and_restores(user, tmp_path):
    with user.session.library.open_for_undo():
        rename(user, "Backed up")
        user.menu("Back Up Library").trigger()
        choose(tmp_path / "mine")
        user.until(lambda: "Backed up 1 story" in user.window.statusBar().currentMessage())
        rename(user, "Later")
        user.session.duplicate()
        restore(user, tmp_path / "mine.vistdesk-backup")
        user.until(lambda: user.session.story)
        assert "Restored 1 story and 5 photos. What the library held before is in" in press("Close")
        assert (user.session.story.title.text, user.window.sidebar.stories.ids) == ("Backed up", [1])
        assert not user.session.history.canUndo()
        assert not Library().tidy()  # the window has the library open again
        rename(user, "Afterwards")
        user.wait()
    assert [entry.title.text for entry in Library().entries()] == ["Afterwards"]


def test_a_refused_restore_leaves_the_window_as_it_was(user, tmp_path):
    rename(user, "Mine")
    restore(user, tmp_path / "album" / "0.jpg")
    user.until(lambda: user.warning)
    assert "0.jpg cannot be restored" in user.warning
    assert (user.session.story.title.text, user.session.history.canUndo()) == ("Mine", True)


def answering(*steps):
    """Takes one step in each dialog that stops the caller. Gives the list of what the steps will give."""
    said = []

    def take(step, *rest):
        said.append(step())
        if rest:
            QTimer.singleShot(50, lambda: when_asked(*rest))

    def when_asked(*rest):
        if QApplication.activeModalWidget():
            take(*rest)
        else:
            QTimer.singleShot(20, lambda: when_asked(*rest))

    when_asked(*steps)
    return said


def test_a_window_that_finds_no_database_offers_a_restore(start, story, copies, home, tmp_path):
    Library().add(story, copies)
    back_up(Library(), backup := tmp_path / "mine.vistdesk-backup")
    (home / "library.db").unlink()
    said = answering(lambda: press("Close"))
    with pytest.raises(VistdeskError, match="is missing"):
        open_library()
    assert "is missing" in said[0]
    said = answering(lambda: press("Restore"), lambda: choose(backup), lambda: press("Close"))
    assert open_library().get(1) == story
    assert said[2] == "Restored 1 story and 5 photos."


def test_deleting_names_the_damaged_backups_that_may_keep_its_words(user, home, qtbot):
    (home / "backups").mkdir(exist_ok=True)
    back_up(Library(), sound := home.with_name("sound.db"))
    sound.rename(home / "backups" / "library-sound.db")
    (damaged := home / "backups" / "library-damaged.db").write_bytes(b"Secret" * 100)
    user.menu("Delete Story").trigger()
    qtbot.waitUntil(user.window.banner.isVisible)
    first, *paths = user.window.banner.message.text().splitlines()
    assert ("may still hold its words" in first, paths) == (True, [str(damaged)])
