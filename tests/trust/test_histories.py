"""Saves, deletions, backups, restores, moves and kills in any order lose nothing of a story that was not deleted."""

import json
import multiprocessing
import os
import random
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest

from vistdesk.album.gathering import copied, gather
from vistdesk.library import backups
from vistdesk.library.store import Library
from vistdesk.story.edits import with_title
from vistdesk.story.value import new_story
from vistdesk.system.errors import VistdeskError

_DISK_CALLS = {"execute", "executemany", "commit", "backup", "close", "replace", "unlink", "fsync"}
_KILLED = 9


def save(home, story, copies):
    Library(home).add(story, copies)


def change_photos(home, story_id, story, copies):
    """As the window does."""
    with (library := Library(home)).open_for_undo():
        library.expect(story.photos)
        for photo in story.photos:
            shutil.copy(copies / photo.copy, library.copies)
        library.replace(story_id, story)


def delete(home, story_id):
    with (library := Library(home)).open_for_undo():
        library.set_deleted(story_id, True)


def back_up(home, target):
    backups.back_up(Library(home), target)


def restore(home, source):
    backups.restore(source, home)


def calls_of(step, arguments, last=None):
    """Counts the step's calls to the disk. The process ends at the `last`, without any cleaning up."""
    count = 0

    def watch(frame, event, function):
        nonlocal count
        if event == "c_call" and function.__name__ in _DISK_CALLS and (count := count + 1) == last:
            os._exit(_KILLED)

    sys.setprofile(watch)
    try:
        step(*arguments)
    finally:
        sys.setprofile(None)
    return count


def stories_in(database, scratch):
    """Each title's ID and copies. Read from a copy, so that a crash's log is still there for the next step."""
    for ending in ("", "-wal", "-shm"):
        Path(f"{scratch}{ending}").unlink(missing_ok=True)
    for ending in ("", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copy(f"{database}{ending}", f"{scratch}{ending}")
    with closing(sqlite3.connect(scratch)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        rows = connection.execute(
            "SELECT title, id, json_group_array(name) FROM stories JOIN copies ON copies.story = id "
            "WHERE NOT deleted GROUP BY id"
        )
        return {title: (story_id, frozenset(json.loads(names))) for title, story_id, names in rows}


class History:
    """A state machine. Each step checks its own outcome, and may be killed part of the way through."""

    def __init__(self, folder, photos, copies, processes, seen, seed):
        self.folder, self.photos, self.copies = Path(tempfile.mkdtemp(dir=folder)), photos, copies
        self.processes, self.seen, self.chance = processes, seen, random.Random(seed)
        self.home = self.folder / "library"
        self.database = self.home / "library.db"
        self.elsewhere, self.backups, self.deleted, self.made = [], [], set(), 0

    def stories(self, database=None):
        database = database or self.database
        return stories_in(database, self.folder / "scratch") if database.exists() else None

    def databases(self):
        """In the order in which they were made. The backups' names depend on the clock."""
        self.backups += sorted(set(self.home.glob("backups/library-*.db")) - set(self.backups))
        self.backups = [*filter(Path.exists, self.backups)]
        return [*filter(Path.exists, self.elsewhere), *self.backups]

    def new_path(self):
        self.elsewhere.append(self.folder / f"{len(self.elsewhere)}.db")
        return self.elsewhere[-1]

    def story(self, title):
        return with_title(new_story(self.chance.sample(self.photos, self.chance.randint(1, 2))), title)

    def take(self, step, *arguments):
        """Whether it ran to its end."""
        if self.chance.random() < 0.6:
            step(self.home, *arguments)
            self.seen.add(step.__name__)
            return True
        trial = shutil.copytree(self.home, Path(tempfile.mkdtemp(dir=self.folder)) / "library")
        rehearsed = (trial.parent / "backup",) if step is back_up else arguments
        last = 1 + int(self.chance.random() * calls_of(step, (trial, *rehearsed)))
        victim = self.processes.Process(target=calls_of, args=(step, (self.home, *arguments), last))
        victim.start()
        victim.join()
        assert victim.exitcode in (0, _KILLED)
        self.seen.add(f"{'killed ' * bool(victim.exitcode)}{step.__name__}")
        return not victim.exitcode

    def save(self):
        self.made += 1
        story = self.story(title := f"quagga{self.made}x")
        if (before := self.stories()) is None:
            if any(self.home.glob("photos/*.jpg")):
                with pytest.raises(VistdeskError, match="is missing"):
                    save(self.home, story, self.copies)
                self.seen.add("missing")
            return
        done = self.take(save, story, self.copies)
        after = self.stories()
        assert after.pop(title, None) or not done
        assert after == before

    def change_photos(self):
        if before := self.stories():
            title = self.chance.choice(sorted(before))
            story, story_id = self.story(title), before[title][0]
            done = self.take(change_photos, story_id, story, self.copies)
            changed = before | {title: (story_id, {photo.copy for photo in story.photos})}
            assert self.stories() in ([changed] if done else [changed, before])

    def delete(self):
        if before := self.stories():
            self.deleted.add(title := self.chance.choice(sorted(before)))
            done = self.take(delete, before[title][0])
            rest = {other: story for other, story in before.items() if other != title}
            assert self.stories() in ([rest] if done else [rest, before])
            if self.stories() == rest:
                assert done or Library(self.home).tidy()
                files = [*self.home.glob("library.db*"), *self.home.glob("backups/library-*")]
                assert not [file for file in files if title.encode() in file.read_bytes()]

    def back_up(self):
        if (before := self.stories()) is not None:
            done = self.take(back_up, target := self.new_path())
            assert self.stories(target) in ([before] if done else [before, None])
            assert self.stories() == before

    def restore(self):
        if sources := self.databases():
            before, wanted = self.stories(), self.stories(source := self.chance.choice(sources))
            done = self.take(restore, source)
            assert self.stories() in ([wanted] if done else [wanted, before])
            assert before is None or before in map(self.stories, [self.database, *self.databases()])

    def take_the_database_by_hand(self):
        if self.database.exists():
            Library(self.home).find()
            self.chance.choice([shutil.copy, shutil.move])(self.database, self.new_path())

    def put_a_database_in_place_by_hand(self):
        if sources := self.databases():
            if self.database.exists():
                Library(self.home).find()
            shutil.copy(source := self.chance.choice(sources), self.database)
            self.open_and_close()
            assert self.stories() == self.stories(source)
            self.seen.add("by hand")

    def open_and_close(self):
        if self.database.exists():
            with Library(self.home).open_for_undo():
                pass

    def check_that_only_a_deleted_story_lacks_a_copy(self):
        present = {copy.name for copy in self.home.glob("photos/*")}
        for database in (self.database, *self.databases()):
            for title, (_, names) in (self.stories(database) or {}).items():
                assert title in self.deleted or names <= present, (database.name, title)

    def run(self, length):
        Library(self.home)
        steps = [self.save, self.save, self.change_photos, self.delete, self.delete, self.back_up, self.restore]
        steps += [self.take_the_database_by_hand, self.put_a_database_in_place_by_hand, self.open_and_close]
        for step in self.chance.choices(steps, k=length):
            print(step.__name__)
            step()
            self.check_that_only_a_deleted_story_lacks_a_copy()
        shutil.rmtree(self.folder)


def test_no_history_loses_a_story_or_a_copy(album, copies, tmp_path, trials):
    photos, seen = copied(gather(album(3)), copies).photos, set()
    processes = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    processes.set_forkserver_preload([__name__])
    for seed in range(trials(8, 200)):
        print("seed", seed)
        History(tmp_path, photos, copies, processes, seen, seed).run(40)
    steps = {"save", "change_photos", "delete", "back_up", "restore"}
    assert seen >= {"missing", "by hand", *steps, *(f"killed {step}" for step in steps)}
