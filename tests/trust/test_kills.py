import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from vistdesk.album.copies import is_display_copy
from vistdesk.export.formats.archive import read_archive
from vistdesk.library.store import Library


def killed(kind, folder, number, seconds, lines):
    """What the victim said. The seconds count from when it has said that many lines."""
    command = [sys.executable, "-m", "tests.trust.victim", kind, folder, str(number)]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=-1, stderr=-1, text=True) as victim:
        assert victim.stdout.readline() == "ready\n", victim.stderr.read()
        said = [victim.stdout.readline() for _ in range(lines)]
        time.sleep(seconds)
        assert victim.poll() is None, victim.stderr.read()
        victim.kill()
        assert "Traceback" not in victim.stderr.read()
        return [line.split() for line in (*said, *victim.stdout)]


@pytest.mark.parametrize(("kind", "sample", "full"), [("library", 8, 160), ("window", 2, 40)])
def test_a_kill_loses_nothing_that_was_saved(kind, sample, full, trials, home, tmp_path, copies, monkeypatch):
    chance, checked = random.Random(kind), 0
    for number in range(trials(sample, full)):
        if fresh := number % 4 == 0:  # so that some kills come while a library is being made
            monkeypatch.setenv("VISTDESK_HOME", str(home / str(number)))
            saved = {}
        seconds = chance.uniform(0, 0.03 if fresh else 0.5)
        for verb, story_id, edit in killed(kind, tmp_path, number, seconds, lines=int(not fresh)):
            saved[int(story_id)] = int(edit) if verb == "saved" else None
        library = Library()
        assert library.tidy()
        listed = library.find()
        for story_id, edit in saved.items():
            if edit is not None:
                assert int(library.get(story_id).title.text) in (edit, edit + 1), number
                checked += 1
        used = {photo.copy for story_id in listed for photo in library.get(story_id).photos}
        assert {copy.name for copy in library.copies.iterdir()} == used
        assert all(is_display_copy((library.copies / name).read_bytes()) for name in used)
        assert library.find("kite") == listed
        if (tmp_path / "story.vistdesk").exists():
            assert read_archive(tmp_path / "story.vistdesk", copies).is_told
    assert checked
