"""From a large folder to its picks and chapters."""

import json
import threading
import time
from datetime import timedelta

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.camera import MORNING, make_bursts, make_roll, make_trip, shoot, showing
from tests.scripted import PATIENCE, make_photo
from vistdesk.album.read import shots
from vistdesk.ui.picker.clock import ClockDialog
from vistdesk.ui.picker.dialog import PickerDialog
from vistdesk.ui.picker.events import EventsDialog
from vistdesk.ui.story.chapter_heading import Heading


def picker_of(user):
    (dialog,) = [dialog for dialog in user.window.findChildren(PickerDialog) if dialog.isVisible()]
    return dialog


def choose_count(user, dialog, count):
    dialog.count.setValue(count)
    user.until(lambda: dialog.use.isEnabled() and len(dialog.selection.picks) == count)


def accept(user, dialog):
    user.click(dialog.use)
    user.window.activateWindow()
    user.until(lambda: user.session.story and user.window.isActiveWindow())


def test_the_user_changes_the_picks_and_they_become_the_story(start, tmp_path):
    user, folder = start(), make_bursts(tmp_path / "day")
    (folder / "film.mp4").write_bytes(b"film")
    user.drop([folder])
    dialog = picker_of(user)
    assert [pick // 4 for pick in dialog.picks.places] == list(range(6))
    assert "film.mp4: it is a video" in dialog.skipped.text()

    first = dialog.picks.places[0]
    neighbour = (first + 1) % 4
    dialog.album.go_to(neighbour)
    user.click(dialog.swap)
    dialog.album.go_to(5)
    if 5 in dialog.selection.picks:
        user.click(dialog.leave)
        dialog.picks.go_to(neighbour)
        dialog.album.go_to(5)
    user.click(dialog.beside)
    dialog.album.go_to(23)
    user.click(dialog.must)
    choose_count(user, dialog, 2)
    accept(user, dialog)

    assert user.names == [f"0-{neighbour}.jpg", "5-3.jpg"]
    chosen, between = user.session.story.moments[0].companions
    assert (chosen.path, between.path[-7] in "234") == (str(folder / "1-1.jpg"), True)
    user.generate()
    user.press("Home", user.window.length.slider)
    assert len(user.reads()) == 2
    user.window.close()
    again = start()
    assert [box.isVisible() for box in again.passages[0].frame.companions] == [True, True, False]


def test_the_picker_opens_again_as_it_was_left_and_only_what_changes_is_written(start, tmp_path):
    user, folder = start(), make_bursts(tmp_path / "day")
    user.drop([folder])
    dialog = picker_of(user)
    first, second, third, *rest = dialog.picks.places
    dialog.album.go_to(first ^ 1)
    user.click(dialog.swap)
    user.click(dialog.rotate)
    dialog.album.go_to(first ^ 2)
    user.click(dialog.beside)
    left = dialog.selection
    accept(user, dialog)
    user.drop([make_photo(tmp_path / "elsewhere.jpg")])
    user.generate()
    user.type(user.passages[0].sentence.editor, "Mine.")
    before = user.session.story
    assert [moment.photo.turns for moment in before.moments] == [1, 0, 0, 0, 0, 0, 0]
    user.window.close()

    user = start()
    user.click(user.window.choose)
    user.wait()
    dialog = picker_of(user)
    assert (dialog.selection, dialog.photos[first ^ 1].turns) == (left, 1)
    dialog.picks.go_to(third)
    dialog.album.go_to(third ^ 1)
    user.click(dialog.enlarge)
    assert (dialog.enlarged.isVisible(), dialog.album.isWrapping()) == (True, False)
    user.click(dialog.swap)
    names = [dialog.names[place] for place in (first ^ 1, second, third ^ 1, *rest)]
    accept(user, dialog)
    user.wait()
    after = user.session.story
    assert user.names == [*names, "elsewhere.jpg"]
    assert (after.settled, after.moments[0].companions) == (True, before.moments[0].companions)
    assert [after.moments[i].sentence for i in (0, 5, 6)] == [before.moments[i].sentence for i in (0, 5, 6)]
    user.press("Ctrl+Z")
    assert user.session.story == before


def test_an_album_that_has_moved_is_asked_for(user, tmp_path):
    (tmp_path / "album").rename(tmp_path / "moved")
    user.click(user.window.choose)
    assert "not where it was" in user.warning
    (dialog,) = user.window.findChildren(QFileDialog)
    dialog.setDirectory(str(tmp_path / "moved"))
    dialog.accept()
    user.wait()
    assert picker_of(user).picks.places == list(range(5))


def test_cancelling_the_picker_makes_no_story(start, tmp_path):
    user = start()
    user.drop([make_bursts(tmp_path / "day")])
    user.click(picker_of(user).cancel)
    user.wait()
    assert (user.session.story, user.session.library.find()) == (None, [])


@pytest.fixture
def held_reading(monkeypatch):
    """Reading stops at the fifth file until the event is set. Gives that, and the files that were read."""
    going, seen, read_header = threading.Event(), [], shots.read_header

    def held(path):
        seen.append(path)
        if int(path.stem) >= 4:
            going.wait(PATIENCE)
            time.sleep(0.2 * (len(seen) > 20))  # or the readers could be through before the job has heard of Cancel
        return read_header(path)

    monkeypatch.setattr(shots, "read_header", held)
    yield going, seen
    going.set()


def test_reading_shows_its_progress_and_can_be_cancelled(start, album, held_reading):
    going, seen = held_reading
    user, paths = start(), album(300)
    user.window.add_photos([paths[0].parent])
    activity = user.window.invitation.activity
    user.until(lambda: "5 of 300" in activity.label.text())
    user.click(activity.cancel)
    assert user.window.invitation.add.isVisible()
    going.set()
    user.drop(album(2, "next"))
    assert user.names == ["0.jpg", "1.jpg"]
    assert len(seen) < 300


def test_a_trip_has_headings_that_can_be_edited_and_one_slider(start, tmp_path):
    user = start()
    user.drop([make_trip(tmp_path / "trip")])
    choose_count(user, dialog := picker_of(user), 40)
    accept(user, dialog)
    user.generate()
    slider = user.window.length.slider
    assert (slider.minimum(), slider.maximum()) == (40, 79)
    heading = next(heading for heading in user.window.findChildren(Heading) if "Chapter 1 " in heading.dateline.text())
    assert heading.dateline.text().endswith("1 May 2024 · Rome")
    user.type(heading.editor, "Arriving")
    user.wait()
    assert user.session.library.get(user.session.story_id).chapters[0].heading.text == "Arriving"


@pytest.mark.parametrize("touched", [False, True])
def test_picks_come_at_once_and_improve_unless_the_user_has_changed_them(start, tmp_path, home, touched):
    for i in range(20):
        colour = {3: (224, 224, 224)}.get(i, (100, 100, 100))
        shoot(tmp_path / "day" / f"{i:02}.jpg", showing(i, colour), MORNING + timedelta(minutes=i))
    user = start()
    (home / "eyes").write_text("")
    user.drop([tmp_path / "day"])
    dialog = picker_of(user)
    if touched:
        dialog.album.go_to(3)
        user.click(dialog.must)
    first = dialog.selection.picks
    assert (dialog.looking.text(), dialog.use.isEnabled()) == ("Looking closer…", True)
    (home / "seen").write_text(json.dumps({"receipt": [224, 224, 224]}))
    (home / "seen").replace(home / "eyes")
    user.until(lambda: not dialog.looking.text() and dialog.use.isEnabled())
    assert (dialog.selection.picks == first, 3 in dialog.selection.shown) == (touched, touched)
    user.click(dialog.cancel)


@pytest.mark.parametrize("ending", ["arrives", "stopped", "offline"])
def test_the_first_picks_wait_for_the_download_or_go_by_looks(start, tmp_path, home, ending):
    for i in range(20):
        colour = {3: (224, 224, 224)}.get(i, (100, 100, 100))
        shoot(tmp_path / "day" / f"{i:02}.jpg", showing(i, colour), MORNING + timedelta(minutes=i))
    (home / "eyes").write_text(json.dumps({"receipt": [224, 224, 224]}))
    (home / "missing eyes").touch()
    user = start()
    user.drop([tmp_path / "day"])
    dialog = picker_of(user)
    first = dialog.selection.picks
    user.until(lambda: "100 of 400 MB" in dialog.download.text())
    assert (dialog.download.isVisible(), dialog.use.isEnabled()) == (True, False)
    if ending == "arrives":
        (home / "missing eyes").unlink()
    elif ending == "stopped":
        user.click(dialog.by_looks)
    else:
        (home / "offline").touch()
    user.until(lambda: not dialog.looking.text() and dialog.use.isEnabled())
    by_looks = ending != "arrives"
    assert (dialog.selection.picks == first, "by looks" in dialog.download.text()) == (by_looks, by_looks)
    assert (dialog.by_looks.isVisible(), user.session.jobs.worker.busy) == (False, False)
    if by_looks:
        dialog.count.setValue(3)
        user.until(lambda: not dialog.looking.text() and dialog.use.isEnabled())
    user.click(dialog.cancel)


def test_a_roll_lists_its_events_and_each_becomes_a_story(start, tmp_path):
    def choose(row):
        (dialog,) = [dialog for dialog in user.window.findChildren(EventsDialog) if dialog.isVisible()]
        dialog.list.setCurrentIndex(dialog.list.model().index(row, 0))
        user.click(dialog.tell)
        user.wait()

    user = start()
    user.drop([make_roll(tmp_path / "roll")])
    choose(1)
    assert user.names == [f"IMG_{i:04}.jpg" for i in range(39, 46)]
    user.window.importer.show_events()
    choose(2)
    assert len(picker_of(user).names) == 14
    user.click(picker_of(user).use)
    user.until(lambda: len(user.session.library.find()) == 2)


def test_a_cameras_clock_is_shifted_and_stays_so(start, tmp_path):
    for i in range(14):
        shoot(tmp_path / "day" / f"{i:02}.jpg", i, MORNING + timedelta(minutes=i), camera="AB"[i >= 7])
    user = start()
    user.drop([tmp_path / "day"])
    user.click(picker_of(user).clock)
    clock = picker_of(user).findChild(ClockDialog)
    clock.hours.setValue(6)
    assert "from 1 May 2024, 09:00 to 1 May 2024, 15:00" in clock.example.text()
    user.click(clock.use)
    user.wait()
    order = [f"{i % 14:02}.jpg" for i in range(7, 21)]
    assert picker_of(user).names == order
    accept(user, picker_of(user))
    user.window.importer.choose_again()
    user.until(lambda: not user.window.importer.task.busy)
    assert picker_of(user).names == order
