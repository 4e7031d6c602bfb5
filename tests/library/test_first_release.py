"""A library that the first release wrote opens whole.

`first-release.zip` is its folder, and `printed.json` in it is what that release's commands printed. Story 1 has two
chapters, a companion and an edit of every kind, 2 is plain, 3 is unwritten, 4 was erased, and 5 waits to be.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.library.test_backups import run
from tests.library.test_erasing import files_in, holding
from tests.scripted import tell
from vistdesk.library.relations.store import own_triples
from vistdesk.library.store import Library
from vistdesk.method.bridge.knowledge import Triple
from vistdesk.story.edits import another_sentence, with_title


@pytest.fixture(autouse=True)
def printed(home):
    shutil.unpack_archive(Path(__file__).with_name("first-release.zip"), home)
    return json.loads((home / "printed.json").read_bytes())


def narrowed(new, old):
    """Without the keys that have been added since."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: narrowed(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(narrowed, new, old))
    return new


def assert_as_before(printed):
    for command, before in printed.items():
        assert narrowed(json.loads(run(*command.split()).stdout), before) == before, command


def lines(story):
    return [(moment.sentence.text, moment.bridge and moment.bridge.sentence.text) for moment in story.moments]


def test_the_commands_print_what_they_printed(printed):
    assert_as_before(printed)
    assert own_triples() == (Triple("kite", "rises into", "sky1"),)
    assert (Library().get(3).title.text, Library().get(3).is_told) == ("Unwritten", False)


def test_its_stories_are_found_by_todays_rules():
    assert [Library().find(query) for query in ("東京", "京東", "رحلة", "😀", "zoe windy")] == [[1], [], [1], [1], [1]]


def test_only_its_deleted_stories_go(home):
    photos = files_in(home / "photos")
    assert holding("quagga", home) == holding("wombat", home) == ["library.db"]
    with (library := Library()).open_for_undo():
        pass
    shown = {library.copies / photo.copy for story_id in (1, 2, 3) for photo in library.get(story_id).photos}
    assert files_in(home / "photos") == {path: photos[path] for path in shown}
    assert holding("quagga", home) == holding("wombat", home) == []
    assert library.add(library.get(2)) == 6


def test_the_backup_from_before_the_migration_can_be_restored(printed, home):
    Library().replace(1, with_title(Library().get(1), "Changed"))
    (backup,) = home.glob("backups/*")
    assert run("restore", backup).exit_code == 0
    assert_as_before(printed)


@pytest.mark.parametrize("story_id", [1, 2])
def test_an_edit_changes_no_sentence_that_it_does_not_touch(story_id, scripted):
    """The first release's sentences were written in other words than the scripted writer's."""
    library = Library()
    story = library.get(story_id)
    assert lines(tell(with_title(story, "Changed"), scripted.models(), library.copies)) == lines(story)
    retried = tell(another_sentence(story, story.moments[0].photo.id, "photo"), scripted.models(), library.copies)
    assert retried.moments[0].sentence.text != story.moments[0].sentence.text
    assert lines(retried)[1:] == lines(story)[1:]
