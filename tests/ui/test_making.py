"""From the empty window to a finished story."""

import shutil
from pathlib import Path

import psutil
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

from tests.drawn import draw_a_day
from tests.scripted import Scripted, make_photo, tell
from tests.ui.user import COPY, LEFT, MOVE, files
from vistdesk.album.gathering import gather
from vistdesk.app.worker.client import REAL_MODELS
from vistdesk.library.store import Library
from vistdesk.system.errors import VistdeskError


def test_drop_generate_slide_export_and_restart(start, album, tmp_path):
    user = start()
    assert "vistdesk" in user.window.windowTitle()
    assert user.window.invitation.isVisible()
    event = user.drop(album())
    assert (event.isAccepted(), event.dropAction()) == (True, COPY)
    assert user.window.story_view.hasFocus()
    user.type(user.window.header.details.place, "Rome", then=None)
    user.generate()
    assert not user.window.header.details.isVisible()
    assert "Rome" in user.reads()[0]
    assert (user.window.saved.text(), user.window.device.text()) == ("Saved", "Running on paper")

    user.press("Home", user.window.length.slider)
    for length in range(5, 10):
        assert len(user.reads()) == length
        user.press("Right")
    told = user.reads()
    user.export(tmp_path / "day")
    assert all(sentence in (tmp_path / "day.html").read_text(encoding="utf-8") for sentence in told)

    user.window.close()
    again = start()
    assert again.reads() == told
    assert again.window.sidebar.stories.rowCount() == 1
    assert again.window.header.details.place.text() == "Rome"
    assert again.window.header.details.occasion.placeholderText() == "Guessed: kite day"


@pytest.mark.real_models
def test_a_story_from_the_real_models_is_steered_and_edited(start, tmp_path):
    user = start(REAL_MODELS)
    user.patience = 1800
    user.drop([draw_a_day(tmp_path / "day")])
    user.generate()
    assert "boat" in user.passages[2].caption.toPlainText()
    user.press("End", user.window.length.slider)
    assert len(set(user.reads())) == 5
    user.type(user.passages[0].sentence.editor, "My own opening.")
    user.session.select(user.passages[2].photo)
    user.press("Ctrl+2")
    user.type(user.window.graph_view.idea, "to catch a fish")
    user.wait()
    assert user.reads()[0] == "My own opening."
    assert "fish" in user.reads()[4]


def test_a_drop_that_can_only_move_is_refused(start, album):
    user = start()
    user.drop(album(), MOVE)
    assert user.session.story is None


def test_photos_come_by_paste_button_and_folder(start, album, tmp_path):
    user, paths = start(), album(3)
    QGuiApplication.clipboard().setMimeData(files(paths[:1]))
    user.press("Ctrl+V")
    user.until(lambda: user.session.story)
    picture = QImage(30, 20, QImage.Format.Format_RGB32)
    picture.fill(0xC80000)
    QGuiApplication.clipboard().setImage(picture)
    user.press("Ctrl+V", user.passages[0].note)
    user.wait()
    QGuiApplication.clipboard().clear()
    user.click(user.window.add)
    user.choose_file(paths[2])
    user.wait()
    (paths[0].parent / "words.jpg").write_text("hello")
    user.drop([paths[0].parent])
    assert user.names == ["0.jpg", "Pasted photo.png", "2.jpg", "1.jpg"]
    assert "words.jpg: it is not an image" in user.warning
    assert "0.jpg, 2.jpg: it is here already" in user.warning


def test_a_drop_on_the_left_begins_a_new_story(user, album):
    user.drop(album(2, "other"), x=100)
    assert (user.session.story_id, len(user.passages), len(Library().get(1).moments)) == (2, 2, 5)


def test_the_filmstrip_reorders_rotates_notes_and_removes_and_all_is_kept(start, album):
    user = start()
    user.drop(album(4))
    strip = user.window.filmstrip
    user.until(lambda: strip.viewport().width() >= strip.visualItemRect(strip.item(3)).right())
    target = strip.visualItemRect(strip.item(2)).center() + QPoint(25, 0)
    QTest.mousePress(strip.viewport(), LEFT, pos=strip.visualItemRect(strip.item(0)).center())
    QTest.mouseMove(strip.viewport(), target)
    QTest.mouseRelease(strip.viewport(), LEFT, pos=target)
    assert user.names == ["1.jpg", "2.jpg", "0.jpg", "3.jpg"]
    for keys in ("Alt+Left", "Ctrl+R", "Right", "Delete", "Ctrl+K"):
        user.press(keys)
    user.type(user.passages[2].note, "first time on skis")
    assert user.passages[1].frame.picture.height() > user.passages[1].frame.picture.width()
    user.window.close()

    again = start()
    assert again.names == ["1.jpg", "0.jpg", "3.jpg"]
    again.generate()
    photo_sentences = [passage.sentence.editor.toPlainText() for passage in again.passages]
    assert "tall kite" in photo_sentences[1]
    assert "first time on skis" in photo_sentences[2]


def test_captions_and_the_graph_come_before_the_click_and_sentences_only_after(start, album):
    user = start()
    user.drop(album(3))
    user.wait()
    assert [passage.caption.toPlainText() for passage in user.passages] == [f"A kite number {i}." for i in range(3)]
    assert user.window.header.tabs.isTabEnabled(1)
    assert user.reads() == []


def test_neither_typing_nor_generate_makes_the_models_look_twice(start, album, home):
    (home / "hold-captioner").touch()
    user = start()
    user.drop(album(3))
    user.until((home / "looks").exists)
    details = user.window.header.details
    user.type(details.about, "It rained.")
    user.type(details.people, "Al, Bo")
    user.type(details.place, "Rome")
    user.type(user.passages[1].note, "windy")
    user.click(user.passages[2].people.button("Bo"))
    typed = user.session.story
    user.click(user.window.header.generate)
    (home / "hold-captioner").unlink()
    user.wait()
    assert Library().get(1) == tell(typed, Scripted().models(), user.session.library.copies)
    assert [(home / name).read_text() for name in ("loads", "looks")] == ["x", "x"]


def test_a_photo_that_is_turned_while_it_is_looked_at_is_seen_as_it_now_is(start, album, home):
    (home / "hold-captioner").touch()
    user = start()
    user.drop(album(2))
    user.until((home / "looks").exists)
    user.type(user.window.header.details.place, "Rome")
    user.session.rotate_photo()
    (home / "hold-captioner").unlink()
    user.wait()
    assert (user.passages[0].caption.toPlainText(), user.reads()) == ("A tall kite number 0.", [])
    assert user.session.story.settings.place == "Rome"


def test_words_appear_as_they_come_and_are_no_part_of_the_story(start, album, home):
    def drafts():
        return [each.sentence.draft.toPlainText() for each in user.passages if each.sentence.draft.isVisible()]

    (home / "hold-draft-2").touch()
    user = start()
    user.drop(album(3))
    user.click(user.window.header.generate)
    user.until(lambda: drafts() == ["Maybe <b>2</b>"] and not user.session.autosave.saving)
    line = user.passages[1].sentence
    assert (user.reads()[0][:7], line.editor.isVisible(), line.again.isVisible()) == ("Up went", False, False)
    QTest.keyClicks(line.draft, "mine")
    assert (drafts(), "Maybe" in repr((user.session.story, Library().get(1)))) == (["Maybe <b>2</b>"], False)
    user.click(user.window.activity.cancel)
    assert (drafts(), len(user.reads())) == ([], 1)
    (home / "hold-draft-2").unlink()
    user.generate()
    assert (drafts(), line.editor.isVisible(), line.editor.toPlainText()[:7]) == ([], True, "Up went")

    (home / "hold-draft-2").touch()
    written = line.editor.toPlainText()
    user.click(user.window.header.again)
    user.until(lambda: drafts() == ["Maybe <b>2</b>"])
    assert not line.editor.isVisible()
    user.click(user.window.activity.cancel)
    assert (drafts(), line.editor.isVisible(), line.editor.toPlainText()) == ([], True, written)


def test_the_download_shows_its_size_and_can_be_cancelled(start, album, home):
    (home / "download").touch()
    user = start()
    user.drop(album())
    user.until(lambda: "512 of 1,335 MB" in user.window.activity.label.text())
    assert user.window.activity.bar.value() == 38
    user.click(user.window.activity.cancel)
    assert not user.window.activity.isVisible()
    (home / "download").unlink()
    user.generate()
    assert user.session.story.is_told


def test_cancel_keeps_what_was_made_and_the_models(start, album, home):
    (home / "hold").touch()
    user = start()
    user.drop(album())
    user.click(user.window.header.generate)
    user.until(lambda: user.session.progress and user.session.progress.stage == "infer")
    user.press("Escape", user.window.filmstrip)
    assert not user.session.working
    assert all(passage.caption.toPlainText() for passage in user.passages)
    (home / "hold").unlink()
    user.generate()
    assert len(user.reads()) >= 5
    assert (home / "loads").read_text() == "x"


def test_a_killed_worker_is_replaced_once_and_nothing_is_lost(start, album, home):
    def kill_when_held():
        user.until(lambda: user.session.progress and user.session.progress.stage == "infer")
        worker = user.session.jobs.worker
        psutil.Process(pid := worker.pid).kill()
        user.until(lambda: worker.pid != pid)

    (home / "hold").touch()
    user = start()
    user.drop(album())
    user.type(user.passages[0].note, "windy")
    user.click(user.window.header.generate)
    kill_when_held()
    assert "stopped unexpectedly" in user.warning
    assert user.session.writing
    kill_when_held()
    assert "twice" in user.warning
    (home / "hold").unlink()
    user.generate()
    assert "windy" in user.reads()[0]
    assert (home / "loads").read_text() == "xxx"


def test_a_story_goes_on_being_written_while_another_is_read(user, album, home):
    (home / "hold").touch()
    user.drop(album(2, "other"), x=100)
    user.click(user.window.header.generate)
    user.session.open(1)
    (home / "hold").unlink()
    user.until(lambda: Library().get(2).settled)
    assert len(user.passages) == 5


def test_no_network_is_explained_and_the_photos_stay(start, album, home):
    (home / "offline").touch()
    user = start()
    user.drop(album())
    user.generate()
    assert "could not be downloaded" in user.warning
    assert user.window.header.generate.isEnabled()
    assert len(Library().get(1).moments) == 5


def test_a_story_that_cannot_be_saved_says_so_and_can_be_exported(user, tmp_path, monkeypatch):
    def full(*arguments):
        raise VistdeskError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(Library, "replace", full)
        user.type(user.passages[0].sentence.editor, "Mine.")
        user.wait()
        assert ("disk is full" in user.warning, user.window.saved.text()) == (True, "Not saved")
        user.export(tmp_path / "rescued.md")
        assert "Mine." in (tmp_path / "rescued.md").read_text(encoding="utf-8")
        assert not user.window.close()
    assert user.window.close()
    assert Library().get(1).moments[0].sentence.text == "Mine."


def test_a_story_of_the_first_release_knows_its_photos_again(start, home, tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "method" / "first-release.zip", home)
    user = start()
    before = user.session.story.photos
    file = make_photo(tmp_path / Path(before[3].path).name, int(Path(before[3].path).stem))
    assert gather([file]).photos[0].id != before[3].id
    user.drop([file])
    assert user.session.story.photos == before
    assert f"{file.name}: it is here already" in user.warning
