"""A limit of zero on the size of files stands in for a full disk."""

import subprocess
import sys

import pytest

from vistdesk.library.backups import back_up
from vistdesk.library.store import Library

resource = pytest.importorskip("resource")


def on_a_full_disk(*arguments, room=0):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-B", "-m", "vistdesk", *map(str, arguments)]
    return subprocess.run(command, preexec_fn=limit, capture_output=True, errors="replace", check=False)


def test_saved_stories_can_be_read_and_a_change_is_refused_with_its_cause(story, copies):
    Library().add(story, copies)
    assert story.title.text in on_a_full_disk("show", 1).stdout
    refused = on_a_full_disk("delete", 1, "--yes")
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert "Check that its disk has room" in refused.stderr
    assert Library().get(1) == story


@pytest.mark.parametrize("name", ["a.pdf", "a.md", "a.vistdesk", "a.docx"])
def test_an_export_that_does_not_fit_leaves_all_as_it_was(story, copies, tmp_path, name):
    Library().add(story, copies)
    (folder := tmp_path / "out").mkdir()
    (folder / name).write_text("older")
    refused = on_a_full_disk("export", 1, folder / name, room=400)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert f"{name} could not be written: File too large" in refused.stderr
    assert [path.read_text() for path in folder.iterdir()] == ["older"]


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_a_backup_or_restore_that_does_not_fit_leaves_all_as_it_was(story, copies, tmp_path, command):
    (folder := tmp_path / "out").mkdir()
    Library().add(story, copies)
    back_up(Library(), folder / "mine")
    Library().add(story, copies)
    older = (folder / "mine").read_bytes()
    refused = on_a_full_disk(command, folder / "mine", room=40_000)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert str(folder / "mine") in refused.stderr
    assert ([path.read_bytes() for path in folder.iterdir()], Library().find()) == ([older], [2, 1])
