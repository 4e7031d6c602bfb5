"""A copy goes only with a story that used it, and a deleted story leaves no word behind."""

import shutil
from dataclasses import replace

import pytest

from vistdesk.library.migrations import migrations
from vistdesk.library.store import Library
from vistdesk.story.edits import with_note, with_settings, with_title, without_photo
from vistdesk.system.errors import VistdeskError


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def holding(word, folder):
    return [path.name for path, content in files_in(folder).items() if word.encode() in content.lower()]


def open_and_close():
    with Library().open_for_undo():
        pass


def test_photos_without_a_database_are_reported_and_nothing_changes(story, copies, home, tmp_path):
    Library().add(story, copies)
    (home / "library.db").rename(tmp_path / "away.db")
    before = files_in(home)
    with pytest.raises(VistdeskError, match=r"library\.db is missing"):
        open_and_close()
    assert files_in(home) == before
    (tmp_path / "away.db").rename(home / "library.db")
    assert Library().get(1) == story


def test_a_database_that_goes_while_a_window_is_open_costs_no_photo(story, copies, home, tmp_path):
    library = Library()
    with library.open_for_undo():
        library.add(story, copies)
        (home / "library.db").rename(tmp_path / "away.db")
        with pytest.raises(VistdeskError, match="is missing"):
            library.add(story, copies)
    assert (len(list(library.copies.iterdir())), (home / "library.db").exists()) == (5, False)


def test_an_older_database_costs_no_newer_story_its_photos(story, copies, home, tmp_path):
    library = Library()
    library.add(without_photo(story, story.photos[4].id), copies)
    shutil.copy(home / "library.db", tmp_path / "older.db")
    library.add(story, copies)
    shutil.copy(tmp_path / "older.db", home / "library.db")
    open_and_close()
    library.set_deleted(library.add(story), True)  # which has the lost story's ID, and its photos
    library.set_deleted(1, True)
    open_and_close()
    assert len(list(library.copies.iterdir())) == 5


def test_a_removed_photo_goes_with_its_story(story, copies):
    library = Library()
    library.replace(library.add(story, copies), without_photo(story, story.photos[4].id))
    library.set_deleted(1, True)
    assert library.tidy()
    assert list(library.copies.iterdir()) == []


def test_copies_of_which_no_story_came_are_removed(story, copies):
    library = Library()
    with library.open_for_undo():
        library.expect(story.photos)
        shutil.copytree(copies, library.copies, dirs_exist_ok=True)
        library.add(without_photo(story, story.photos[4].id))
    assert {copy.name for copy in library.copies.iterdir()} == {photo.copy for photo in story.photos[:4]}


def test_a_deleted_story_leaves_no_word_in_the_library_or_its_backups(story, copies, home, monkeypatch):
    library = Library()
    library.add(with_title(story, "Keepsake"), copies)
    secret = with_settings(with_title(story, "Quagga"), replace(story.settings, people="my aunt Xiomara"))
    library.add(with_note(secret, story.photos[0].id, "zymurgy " * 20), copies)
    library.replace(2, with_note(secret, story.photos[0].id, "wombat"))
    monkeypatch.setattr(migrations, "_migrations", list(migrations._migrations))
    migrations(name="later")(lambda db: None)
    library = Library()
    assert len(holding("quagga", home)) == 2
    library.set_deleted(2, True)
    assert library.tidy()
    assert [holding(word, home) for word in ("quagga", "zymurgy", "wombat", "xiomara")] == [[]] * 4
    assert len(holding("keepsake", home)) == 2
    assert library.find("keepsake") == [1]
