from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QPushButton

from vistdesk.errors import VistdeskError
from vistdesk.library.store import Library
from vistdesk.story.stretch import sentences
from vistdesk.story.value import Text
from vistdesk.ui.application import open_window
from vistdesk.ui.dialogs import file_name
from vistdesk.ui.graph_scene import NodeItem
from vistdesk.ui.session import Session
from vistdesk.worker.client import Worker

PATIENCE = 60_000
COPY, MOVE = Qt.DropAction.CopyAction, Qt.DropAction.MoveAction


@pytest.fixture
def start(qtbot, tmp_path):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    (tmp_path / "staging").mkdir()

    def start():
        window = open_window(Session(Library(), Worker("tests.scripted:load"), tmp_path / "staging"))
        qtbot.addWidget(window)
        return window

    return start


def drop(qtbot, window, paths, actions=COPY | MOVE):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    held = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)  # which proposes a move
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(600, 300), actions, data, *held))
    event = QDropEvent(QPointF(600, 300), actions, data, *held)
    QApplication.sendEvent(window, event)
    qtbot.waitUntil(lambda: not window.session.importing, timeout=PATIENCE)
    return event


def click(qtbot, button):
    assert button.isVisible()
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def generate(qtbot, window, button=None):
    click(qtbot, button or window.controls.generate)
    qtbot.waitUntil(lambda: window.session.progress is None, timeout=PATIENCE)


def export(qtbot, window, path):
    click(qtbot, window.controls.export)
    dialog = window.findChild(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(path))
    with qtbot.waitSignal(window.session.noted, timeout=PATIENCE):
        dialog.accept()


def on_screen(window):
    labels = window.story_view.widget().findChildren(QLabel)
    return [label.text() for label in labels if label.objectName() in ("sentence", "bridge") and not label.isHidden()]


def test_drop_generate_slide_export_and_restart(qtbot, start, album, tmp_path):
    window = start()
    assert "vistdesk" in window.windowTitle()
    assert window.invitation.isVisible()
    event = drop(qtbot, window, album())
    assert (event.isAccepted(), event.dropAction()) == (True, COPY)
    qtbot.keyClicks(window.controls.details.place, "Rome")
    generate(qtbot, window)
    assert "Rome" in on_screen(window)[0]

    qtbot.keyClick(window.controls.slider, Qt.Key.Key_Home)
    for length in range(5, 10):
        assert len(on_screen(window)) == length
        qtbot.keyClick(window.controls.slider, Qt.Key.Key_Right)
    told = on_screen(window)
    export(qtbot, window, tmp_path / "day")
    assert all(sentence in (tmp_path / "day.html").read_text(encoding="utf-8") for sentence in told)

    window.close()
    again = start()
    assert on_screen(again) == told
    assert again.sidebar.stories.count() == 1
    assert again.controls.details.place.text() == "Rome"


def test_a_drop_that_can_only_move_is_refused(qtbot, start, album):
    window = start()
    drop(qtbot, window, album(), MOVE)
    assert window.session.story is None


def test_the_graph_marks_the_path_and_no_nodes_overlap(start, story, copies):
    Library().add(story, copies)
    items = [item for item in start().graph_view.canvas.scene().items() if isinstance(item, NodeItem)]
    graph = story.chapters[0].graph
    assert {item.node for item in items} == set(graph.nodes)
    assert {item.node.id for item in items if item.on_path} == set(graph.path)
    assert not any(isinstance(other, NodeItem) for item in items for other in item.collidingItems())


def test_cancel_keeps_the_photos_and_saves_nothing(qtbot, start, album, home):
    window = start()
    drop(qtbot, window, album())
    (home / "hold").touch()
    click(qtbot, window.controls.generate)
    qtbot.waitUntil(lambda: window.session.progress.stage == "infer", timeout=PATIENCE)
    click(qtbot, window.controls.cancel)
    assert (len(window.session.story.moments), Library().entries()) == (5, [])
    (home / "hold").unlink()
    generate(qtbot, window)
    assert len(Library().entries()) == 1
    assert (home / "loads").read_text() == "x"


def test_another_story_leaves_the_first_in_the_library(qtbot, start, story, copies):
    Library().add(story, copies)
    window = start()
    generate(qtbot, window, window.controls.again)
    assert on_screen(window)[0] != story.moments[0].sentence.text
    window.sidebar.stories.setCurrentRow(1)
    assert on_screen(window) == [sentence.text for sentence in sentences(story)]


def test_photos_are_added_and_removed_and_bad_ones_named(qtbot, start, album, tmp_path):
    window, paths = start(), album(13)
    (tmp_path / "words.jpg").write_text("hello")
    drop(qtbot, window, paths[:2])
    drop(qtbot, window, [*paths[1:3], tmp_path / "words.jpg"])
    assert "words.jpg: it is not an image" in window.banner.message.text()
    drop(qtbot, window, paths[3:])
    assert "more than 12" in window.banner.message.text()
    window.story_view.widget().findChildren(QPushButton)[1].click()
    assert [moment.photo.path for moment in window.session.story.moments] == [str(paths[0]), str(paths[2])]


def test_no_network_is_explained_and_the_photos_stay(qtbot, start, album, home):
    (home / "offline").touch()
    window = start()
    drop(qtbot, window, album())
    generate(qtbot, window)
    assert window.banner.isVisible()
    assert "could not be downloaded" in window.banner.message.text()
    assert window.controls.generate.isVisible()
    assert len(window.session.story.moments) == 5


def test_a_story_that_cannot_be_saved_can_be_exported(qtbot, start, album, tmp_path, monkeypatch):
    def full(*arguments):
        raise VistdeskError("The disk is full.")

    monkeypatch.setattr(Library, "add", full)
    window = start()
    drop(qtbot, window, album())
    generate(qtbot, window)
    assert "not saved" in window.banner.message.text()
    export(qtbot, window, tmp_path / "rescued.md")
    assert on_screen(window)[0] in (tmp_path / "rescued.md").read_text(encoding="utf-8")


def test_markup_stays_text(start, story, copies):
    Library().add(replace(story, title=Text(edited="<b>../a</b>")), copies)
    window = start()
    assert (window.title.text(), window.title.textFormat()) == ("<b>../a</b>", Qt.TextFormat.PlainText)
    assert file_name(window.title.text()) == "b a b"
