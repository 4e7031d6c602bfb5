"""The library beside the story."""

import pytest
from PySide6.QtTest import QTest

from vistdesk.library.store import Library
from vistdesk.story.edits import with_title


@pytest.fixture
def user(start, story, copies):
    for title in ("Zoë's café", "Skis", "The zoo"):
        Library().add(with_title(story, title), copies)
    return start()


def titles(user):
    stories = user.window.sidebar.stories
    return [stories.entry(place).title.text for place in range(stories.rowCount())]


def test_search_narrows_as_one_types_and_enter_opens_the_first(user):
    sidebar = user.window.sidebar
    user.press("Ctrl+F")
    for letters, found in [("ZO", ["The zoo", "Zoë's café"]), ("E", ["Zoë's café"]), (' "went', ["Zoë's café"])]:
        QTest.keyClicks(sidebar.search, letters)
        assert titles(user) == found
    entry = sidebar.stories.entry(0)
    assert [line.text[slice(*line.hits[0])] for line in (entry.title, entry.snippet)] == ["Zoë", "went"]
    assert not sidebar.list.grab().isNull()
    user.press("Return")
    assert user.window.header.title.toPlainText() == "Zoë's café"
    user.type(sidebar.search, "nothing", then=None)
    assert (titles(user), sidebar.nothing.isVisible()) == ([], True)
    user.press("Escape")
    assert len(titles(user)) == 3


def test_rename_duplicate_and_delete_can_be_undone(user):
    library = user.window.sidebar.list
    user.press("Down", library)
    user.press("F2")
    QTest.keyClicks(user.window.header.title, "Snow")
    user.wait()
    user.press("Ctrl+D")
    user.press("End", library)
    user.press("Delete")
    expected = [
        ["Snow (copy)", "The zoo", "Snow"],
        ["Snow (copy)", "The zoo", "Snow", "Zoë's café"],
        ["The zoo", "Snow", "Zoë's café"],
        ["The zoo", "Skis", "Zoë's café"],
    ]
    for listed, step in zip(expected, ["Delete Story", "Duplicate Story", "Rename Story", ""], strict=True):
        user.wait()
        assert titles(user) == [entry.title.text for entry in Library().entries()] == listed
        assert user.session.history.undoText() == step
        user.press("Ctrl+Z")


def test_a_long_library_is_listed_as_the_user_scrolls(user, draft, copies):
    for _ in range(110):
        Library().add(draft, copies)
    sidebar = user.window.sidebar
    sidebar.show_library()
    assert sidebar.stories.rowCount() == 100
    sidebar.list.scrollToBottom()
    user.until(lambda: sidebar.stories.rowCount() == 113)
