import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from tests.scripted import tell
from vistdesk.library.conflicts import merged
from vistdesk.library.migrations import migrations
from vistdesk.library.store import Library
from vistdesk.method import pipeline
from vistdesk.story.edits import moved, with_sentence, with_title, without_photo
from vistdesk.story.stretch import sentences, stretched
from vistdesk.story.validate import flaw_in
from vistdesk.system.errors import VistdeskError


def run_sql(home, script):
    with closing(sqlite3.connect(home / "library.db")) as connection:
        connection.executescript(script)


@pytest.mark.parametrize("taken", ["2022-02-16T12:55:41", "2022-02-16T12:55:41+01:00"])
def test_a_story_comes_back_equal_with_its_pictures(story, copies, taken):
    first = story.moments[0]
    photo = replace(first.photo, taken=datetime.fromisoformat(taken), position=(41.9, 12.5))
    story = story.with_moment(replace(first, photo=photo))
    story_id = Library().add(story, copies)
    shutil.rmtree(copies)
    library = Library()
    assert library.get(story_id) == story
    assert library.get(story_id).moments[0].photo.taken.isoformat() == taken
    (entry,) = library.entries()
    assert (entry.id, entry.title.text, entry.photos) == (story_id, story.title.text, 5)
    assert entry.cover.is_file()
    assert len(list(library.copies.iterdir())) == 5


def test_the_list_shows_the_chosen_cover(story, copies):
    Library().add(replace(story, cover=story.photos[2].id), copies)
    assert Library().entries()[0].cover.name == story.photos[2].copy


def test_a_change_is_kept(story, copies):
    story_id = Library().add(story, copies)
    Library().replace(story_id, stretched(story, 9))
    assert len(sentences(Library().get(story_id))) == 9


def test_an_id_is_never_used_again(story, copies, home):
    Library().add(story, copies)
    run_sql(home, "DELETE FROM stories")
    assert Library().add(story, copies) == 2


def test_no_row_is_written_without_its_pictures(story, copies):
    next(copies.iterdir()).unlink()
    with pytest.raises(VistdeskError):
        Library().add(story, copies)
    assert Library().entries() == []


def test_several_users_can_open_and_fill_a_new_library_at_once(story, copies):
    with ThreadPoolExecutor(6) as threads:
        assert sorted(threads.map(lambda _: Library().add(story, copies), range(6))) == [1, 2, 3, 4, 5, 6]


def test_a_deleted_story_and_its_copies_go_when_the_last_window_closes(story, copies):
    library = Library()
    shorter = without_photo(story, story.moments[4].photo.id)
    kept, deleted = library.add(shorter, copies), library.add(story, copies)
    (library.copies / "mine.jpg").touch()
    with library.open_for_undo():
        with Library().open_for_undo():
            library.set_deleted(deleted, True)
        assert library.find() == library.find("kite") == [kept]
        library.set_deleted(deleted, False)
        assert library.get(deleted) == story
        assert len(list(library.copies.iterdir())) == 6
        library.set_deleted(deleted, True)
    with pytest.raises(VistdeskError, match="no story 2"):
        library.set_deleted(deleted, False)
    assert {copy.name for copy in library.copies.iterdir()} == {"mine.jpg", *(p.copy for p in shorter.photos)}


def test_a_damaged_library_is_explained_and_left_alone(home):
    (home / "library.db").write_bytes(b"not a database" * 100)
    with pytest.raises(VistdeskError, match="not a database"):
        Library()
    assert (home / "library.db").read_bytes() == b"not a database" * 100


@pytest.mark.parametrize("kept", [0, 100, 9000])
def test_a_library_that_was_cut_short_is_explained_and_keeps_its_photos(story, copies, home, kept):
    Library().add(story, copies)
    (home / "library.db").write_bytes(rest := (home / "library.db").read_bytes()[:kept])
    with pytest.raises(VistdeskError, match="is damaged"):
        Library()
    assert ((home / "library.db").read_bytes(), len(list((home / "photos").iterdir()))) == (rest, 5)


def test_damage_deep_in_a_library_stops_all_writing(story, copies, home):
    Library().add(story, copies)
    (home / "library.db").write_bytes(damaged := (home / "library.db").read_bytes()[:-8192] + b"\xff" * 8192)
    library = Library()
    with pytest.raises(VistdeskError, match="is damaged"):
        library.add(story, copies)
    assert not library.tidy()
    assert (home / "library.db").read_bytes() == damaged


def test_another_programs_database_is_left_alone(home):
    run_sql(home, "CREATE TABLE recipes (name)")
    before = (home / "library.db").read_bytes()
    with pytest.raises(VistdeskError, match="holds something else"):
        Library()
    assert (home / "library.db").read_bytes() == before


def test_a_migration_makes_a_backup_first(story, copies, home, monkeypatch):
    Library().add(story, copies)
    assert not (home / "backups").exists()
    with monkeypatch.context() as later:
        later.setattr(migrations, "_migrations", list(migrations._migrations))
        migrations(name="clumsy")(lambda db: db.execute("DELETE FROM stories"))
        assert Library().find() == Library().find() == []
    (backup,) = (home / "backups").iterdir()
    backup.replace(home / "library.db")
    assert Library().get(1) == story


def test_changes_from_one_base_are_merged_and_only_a_clash_makes_a_second_story(story, copies):
    library, photo = Library(), story.moments[0].photo.id
    library.replace(library.add(story, copies), with_title(stretched(story, 9), "Theirs"), story)
    assert library.replace(1, with_sentence(story, photo, "photo", "Mine."), story) is None
    both = library.get(1)
    assert (both.title.text, both.chosen_length, both.moments[0].sentence.text) == ("Theirs", 9, "Mine.")
    assert library.replace(1, with_title(story, "Mine"), story) == 2
    assert (library.get(1).title.text, library.get(2).title.text) == ("Mine", "Theirs (from another window)")


@pytest.mark.parametrize("arrange", [without_photo, lambda story, photo: moved(story, photo, 0)])
@pytest.mark.parametrize("step", [1, -1])
def test_words_and_a_new_arrangement_are_both_kept(story, copies, scripted, arrange, step):
    library, (second, fourth) = Library(), story.photos[1::2]
    arranged, written = arrange(story, fourth.id), with_sentence(story, second.id, "photo", "Mine.")
    library.add(story, copies)
    assert [library.replace(1, each, story) for each in (arranged, written)[::step]] == [None, None]
    both = library.get(1)
    assert (both.photos, both.moment(second.id).sentence.text, flaw_in(both)) == (arranged.photos, "Mine.", "")
    assert tell(both, scripted.models(), copies).is_told


def test_undoing_a_removal_brings_the_photo_back_beside_anothers_edit(story):
    second, fourth = story.photos[1::2]
    fewer = without_photo(story, second.id)
    undone = merged(with_sentence(fewer, fourth.id, "photo", "Theirs."), fewer, story, yielding=True)
    assert (undone.photos, undone.moment(fourth.id).sentence.text, flaw_in(undone)) == (story.photos, "Theirs.", "")


def test_the_models_progress_undoes_neither_an_edit_nor_a_deletion(draft, scripted, copies):
    library, base = Library(), draft
    library.replace(library.add(draft, copies), without_photo(draft, draft.moments[0].photo.id), draft)
    library.set_deleted(1, True)
    for progress in pipeline.update(draft, scripted.models(), copies):
        assert library.replace(1, progress.story, base) is None
        base = progress.story
    assert library.find() == []
    library.replace(1, with_title(base, "Mine"), base)
    assert (library.find(), len(library.get(1).moments)) == ([1], 4)


def test_a_sound_copy_mends_a_damaged_one(story, copies):
    Library().add(story, copies)
    (damaged := next(Library().copies.iterdir())).write_bytes(b"\xff\xd8")
    Library().add(story, copies)
    assert damaged.read_bytes() == (copies / damaged.name).read_bytes()


def test_a_newer_library_is_refused(home):
    running = Library()
    run_sql(home, "INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('vistdesk', 'later', '')")
    before = (home / "library.db").read_bytes()
    for use in (Library, lambda: running.set_deleted(1, True)):
        with pytest.raises(VistdeskError, match="newer vistdesk"):
            use()
    assert (home / "library.db").read_bytes() == before


def test_the_first_format_still_opens(home):
    run_sql(home, (Path(__file__).parent / "format-1.sql").read_text(encoding="utf-8"))
    story = Library().get(1)
    assert story.title.text == "Zoë's kites"
    assert story.settings.place == "Rome"
    assert [sentence.kind for sentence in sentences(story)] == ["photo", "bridge", "photo"]
    assert story.chapters[0].graph.chosen(story.moments[1].photo.id, "caption") == "A kite number 1."
    assert story.chapters[0].graph.chosen(story.moments[1].photo.id, "after") == "to go home"
    assert (story.moments[0].note, story.moments[0].photo.turns) == ("windy", 1)
    assert Library().find("zoe windy") == [1]


def test_a_story_from_before_the_term_scorer_keeps_its_weights_bridges_and_length(home, scripted):
    run_sql(home, (Path(__file__).parent / "format-1.sql").read_text(encoding="utf-8"))
    story = Library().get(1)
    assert (story.weights, story.moments[0].bridge.turn, story.moments[0].bridge.rivals) == ("cosine", 1, ())
    assert tell(story, scripted.models(), home).moments == story.moments
    assert not scripted.calls
