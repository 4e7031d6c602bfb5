import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.library.test_erasing import files_in, holding
from vistdesk.cli import commands
from vistdesk.library.relations.store import own_triples, save_triples
from vistdesk.library.store import Library
from vistdesk.method.bridge.knowledge import Triple
from vistdesk.story.cast import Person
from vistdesk.story.edits import with_title

_CRASH = """
import os, sqlite3
from vistdesk.library.store import Library
from vistdesk.story.edits import with_title
library = Library()
reader = sqlite3.connect(library.folder / "library.db")
reader.execute("SELECT * FROM stories").fetchall()
for number in range(3):
    library.replace(1, with_title(library.get(1), f"Crashed {number}"))
os._exit(0)
"""


def run(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def titles():
    return [entry.title.text for entry in Library().entries()]


def crash(home):
    subprocess.run([sys.executable, "-c", _CRASH], cwd=Path(__file__).parents[2], check=True)
    assert (home / "library.db-wal").stat().st_size


@pytest.fixture
def backup(story, copies, tmp_path):
    """Of a library with the story "First"."""
    Library().add(with_title(story, "First"), copies)
    path = tmp_path / "a b#%41.vistdesk-backup"
    assert "1 story and 5 photos" in run("backup", path).stderr
    return path


def test_a_backup_carries_everything_to_an_empty_computer(backup, story, copies, tmp_path, monkeypatch):
    Library().remember(Person("Maya", "my sister"))
    triples, _ = save_triples([Triple("boat", "take us to", "island")])
    assert run("backup", backup).exit_code == 0
    monkeypatch.setenv("VISTDESK_HOME", str(tmp_path / "new"))
    assert run("restore", backup).stderr == "Restored 1 story and 5 photos.\n"
    assert (Library().get(1), Library().find("first"), own_triples()) == (with_title(story, "First"), [1], triples)
    assert run("people").stdout == "Maya (my sister)\n"
    assert all((Library().copies / file.name).read_bytes() == file.read_bytes() for file in copies.iterdir())


def test_what_a_restore_sets_aside_can_be_restored_and_no_id_is_used_twice(backup, story, copies):
    Library().add(with_title(story, "Second"), copies)
    triples, _ = save_triples([Triple("boat", "take us to", "island")])
    aside = re.search(r"is in (.*\.db)\.", run("restore", backup).stderr)[1]
    assert (titles(), own_triples(), Library().add(story, copies)) == (["First"], (), 3)
    assert run("restore", aside).exit_code == 0
    assert (titles(), own_triples()) == (["Second", "First"], triples)


@pytest.mark.parametrize("content", [None, b"", b"not a database" * 100])
def test_a_restore_mends_a_missing_or_damaged_library_and_keeps_the_wreck(backup, home, content):
    (home / "library.db").unlink()
    if content is not None:
        (home / "library.db").write_bytes(content)
    assert "vistdesk restore" in run("list").stderr
    assert run("restore", backup).exit_code == 0
    assert titles() == ["First"]
    assert [wreck.read_bytes() for wreck in home.glob("backups/unusable-*.db")] == [content] * (content is not None)


def test_after_a_crash_a_backup_has_the_last_save_and_a_restore_ignores_the_log(backup, home, tmp_path):
    crash(home)
    assert run("backup", tmp_path / "late").exit_code == 0
    crash(home)
    assert (run("restore", backup).exit_code, titles()) == (0, ["First"])
    assert (run("restore", tmp_path / "late").exit_code, titles()) == (0, ["Crashed 2"])


@pytest.mark.parametrize("later_stories", [1, 30])
def test_after_a_crash_a_copy_put_in_place_by_hand_opens_as_it_was(story, copies, home, tmp_path, later_stories):
    Library().add(with_title(story, "First"), copies)
    shutil.copy(home / "library.db", tmp_path / "copy.db")
    for _ in range(later_stories):
        Library().add(story, copies)
    crash(home)
    shutil.copy(tmp_path / "copy.db", home / "library.db")
    assert (titles(), Library().add(story, copies)) == (["First"], 2)


def test_a_backup_put_in_place_by_hand_is_unpacked(backup, home):
    crash(home)
    shutil.rmtree(home / "photos")
    shutil.copy(backup, home / "library.db")
    assert (titles(), len(list((home / "photos").iterdir()))) == (["First"], 5)


def test_a_backup_has_no_word_of_a_deleted_story(backup, story, copies, tmp_path):
    library, target = Library(), tmp_path / "disk" / "backup"
    target.parent.mkdir()
    with library.open_for_undo():
        library.set_deleted(library.add(with_title(story, "Quagga"), copies), True)
        assert "1 story" in run("backup", target).stderr
    assert (holding("quagga", target.parent), holding("first", target.parent)) == ([], ["backup"])


def test_a_backup_says_which_photos_it_lacks(backup, home):
    next((home / "photos").iterdir()).write_bytes(b"\xff\xd8")
    assert "1 more photo is missing or damaged" in run("backup", backup).stderr


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("album/0.jpg", "something else has that name"),
        ("album", "something else has that name"),
        ("Zoë 冰島/library.db", "library's own folder"),
        ("nowhere/backup", "No such file"),
    ],
)
def test_a_backup_replaces_nothing_but_a_backup(backup, tmp_path, name, cause):
    before = files_in(tmp_path / "album")
    refused = run("backup", tmp_path / name)
    assert (refused.exit_code, files_in(tmp_path / "album"), titles()) == (1, before, ["First"])
    assert cause in refused.stderr
    assert str(tmp_path / name) in refused.stderr


@pytest.mark.parametrize("kept", [0, 50, 5000, -5000, None])
def test_a_backup_that_is_cut_short_or_missing_is_refused(backup, story, copies, kept):
    Library().add(with_title(story, "Second"), copies)
    if kept is None:
        backup.unlink()
    else:
        backup.write_bytes(backup.read_bytes()[:kept])
    refused = run("restore", backup)
    assert (refused.exit_code, titles()) == (1, ["Second", "First"])
    assert f"{backup} cannot be restored" in refused.stderr


def test_a_restore_waits_for_the_windows_to_close(backup):
    with Library().open_for_undo():
        assert "another window has the library open" in run("restore", backup).stderr
