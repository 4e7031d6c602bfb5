"""What the window shows of the photos, and does to them."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests.scripted import make_photo
from tests.ui.user import LEFT
from vistdesk.album.photo import WHOLE
from vistdesk.library.store import Library
from vistdesk.story.limits import LEAST_CROP
from vistdesk.ui.dialogs.crop import CropDialog, dragged


def test_crop_and_brighten_change_no_file_and_no_word(user, story):
    photo = story.moments[0].photo
    files = {path: path.read_bytes() for path in (Path(photo.path), Library().copies / photo.copy)}
    frame = user.passages[0].frame
    user.click(frame.crop)
    dialog = user.window.findChild(CropDialog)
    area = dialog.frame.area()
    QTest.mousePress(dialog.frame, LEFT, pos=area.topLeft().toPoint())
    QTest.mouseMove(dialog.frame, middle := QPoint(round(area.center().x()), round(area.top())))
    QTest.mouseRelease(dialog.frame, LEFT, pos=middle)
    user.click(dialog.use)
    user.click(frame.brighten)
    user.wait()
    saved = Library().get(1)
    assert saved.moments[0].photo.crop.box == pytest.approx((0.5, 0, 1, 1), abs=0.01)
    assert frame.picture.width() < frame.picture.height()
    user.until(lambda: 120 < frame.picture.grab().toImage().pixelColor(60, 60).green() < 160)  # it was 90
    assert (saved.settled, user.session.jobs.worker.pid) == (True, None)
    assert {path: path.read_bytes() for path in files} == files
    for _ in range(2):
        user.session.history.undo()
    assert user.session.story == story


_STEPS = st.floats(-2, 2)


@given(st.lists(st.tuples(st.sampled_from([(), (0,), (3,), (0, 1), (1, 2), (2, 3)]), _STEPS, _STEPS), max_size=6))
def test_no_drag_takes_a_crop_outside_its_photo_or_to_nothing(drags):
    box = WHOLE
    for drag in drags:
        box = dragged(box, *drag)
    assert all(0 <= edge <= 1 for edge in box)
    assert min(box[2] - box[0], box[3] - box[1]) > LEAST_CROP - 0.001


def test_looking_marks_the_photos_that_have_no_caption_and_moves_nothing(user, tmp_path, home):
    def places():
        return [widget.mapTo(window, QPoint()) for widget in (window.filmstrip, window.add, window.length)]

    window = user.window
    user.settle()
    before = places()
    (home / "download").touch()
    user.click(window.header.again)
    user.until(lambda: "512" in window.activity.label.text())
    assert (window.activity.isVisible(), places()) == (True, before)
    user.drop([make_photo(tmp_path / "new.jpg", 9)])
    assert [passage.frame.picture.badge == "Looking…" for passage in user.passages] == [False] * 5 + [True]
    assert window.filmstrip.unseen == {user.passages[5].photo}
    (home / "download").unlink()
    user.wait()
    assert (user.passages[5].frame.picture.badge != "Looking…", window.filmstrip.unseen) == (True, set())


def test_added_photos_are_scrolled_to_and_more_are_looked_for_beside_them(user, tmp_path):
    (tmp_path / "more").mkdir()
    user.drop([make_photo(tmp_path / "more" / f"{i}.jpg", i) for i in (7, 8, 9)])
    user.wait()
    picture = user.passages[5].frame.picture
    user.until(lambda: picture.visibleRegion().boundingRect() == picture.rect())
    user.click(user.window.add)
    assert Path(user.window.findChild(QFileDialog).directory().path()) == tmp_path / "more"
