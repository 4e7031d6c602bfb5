"""The library as the window uses it: changes are saved behind the user's back, the newest of them only."""

from collections.abc import Collection
from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from vistdesk.library.conflicts import merged
from vistdesk.library.store import Library
from vistdesk.story.value import Story
from vistdesk.system.errors import VistdeskError
from vistdesk.ui.state.background import Background

_AFTER_PAINTING_MILLISECONDS = 30
_WATCH_MILLISECONDS = 1000


class Autosave(QObject):
    put_back = Signal(int)
    """The story with this ID has a new value, not saved yet."""
    saved = Signal(int)
    failed = Signal(str)
    changed_elsewhere = Signal()

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library
        self._unsaved: dict[int, Story] = {}
        self._bases: dict[int, Story] = {}
        """Each story as this window last read or wrote it."""
        self._elsewhere: dict[int, list[tuple[Story, Story]]] = {}
        """For each story that this window changed, its values before and after others' changes."""
        self._saving: set[int] = set()
        self._disk = Background(self)
        self._soon = QTimer(self, singleShot=True, interval=_AFTER_PAINTING_MILLISECONDS)
        self._soon.timeout.connect(self._save_all)
        self._stamp = library.stamp()
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watch.timeout.connect(self._look)
        self._watch.start()

    @property
    def saving(self) -> bool:
        return bool(self._saving) or self._soon.isActive()

    @property
    def all_saved(self) -> bool:
        return not self._unsaved

    def get(self, story_id: int) -> Story:
        """As this window knows it, which is what its next change will be made from."""
        return self._unsaved.get(story_id) or self._bases.get(story_id) or self.reread(story_id)

    def reread(self, story_id: int) -> Story:
        """With what was saved elsewhere, unless this window has changes of its own to save."""
        if story_id not in self._unsaved:
            old, new = self._bases.get(story_id), self.library.get(story_id)
            self._bases[story_id] = new
            if old and old != new and story_id in self._elsewhere:
                self._elsewhere[story_id].append((old, new))
        return self.get(story_id)

    def changes_seen(self, story_id: int) -> int:
        return len(self._elsewhere.get(story_id, ()))

    def rebased(self, story_id: int, story: Story, seen: int) -> Story:
        """An older value, with what was changed elsewhere after the first `seen` changes, so that Undo spares it."""
        for old, new in self._elsewhere.get(story_id, [])[seen:]:
            story = merged(new, old, story, yielding=True)
        return story

    def forget(self, kept: Collection[int | None]) -> None:
        """Let go of the stories that were only read."""
        for story_id in self._bases.keys() - self._elsewhere.keys() - set(kept):
            del self._bases[story_id]

    def start_over(self) -> None:
        """Let go of every story, since a backup has taken the library's place."""
        self._disk.wait()
        for stories in (self._unsaved, self._bases, self._elsewhere):
            stories.clear()

    def put(self, story_id: int, story: Story) -> None:
        self._unsaved[story_id] = story
        self._elsewhere.setdefault(story_id, [])
        if not self._soon.isActive():
            self._soon.start()
        self.put_back.emit(story_id)

    def flush(self) -> None:
        """Save what is left, now. Raises VistdeskError if that cannot be done."""
        self._disk.wait()
        for story_id, story in self._unsaved.items():
            self._write(story_id, story)

    def close(self) -> None:
        self._soon.stop()
        self._watch.stop()
        self._disk.close()

    def _look(self) -> None:
        if not self.saving and (stamp := self.library.stamp()) != self._stamp:
            self._stamp = stamp
            self.changed_elsewhere.emit()

    def _write(self, story_id: int, story: Story) -> int | None:
        if story is (base := self._bases.get(story_id)):
            return None
        writes = self.library.writes()
        seen = self.library.stamp() == self._stamp
        other = self.library.replace(story_id, story, base)
        self._bases[story_id] = story
        stamp = self.library.stamp()
        if seen and not other and self.library.writes() == writes + 1:  # or the stamp has another's save in it too
            self._stamp = stamp
        return other

    def _save_all(self) -> None:
        """That includes those whose last save failed."""
        for story_id in self._unsaved.keys() - self._saving:
            self._saving.add(story_id)
            story = self._unsaved[story_id]
            self._disk.run(partial(self._write, story_id, story), partial(self._ended, story_id, story))

    def _ended(self, story_id: int, story: Story, future: Future[int | None]) -> None:
        self._saving.discard(story_id)
        try:
            other = future.result()
        except VistdeskError as error:
            self.failed.emit(f"Your latest changes are not saved. {error} You can still export the story.")
            return
        if other:
            self.failed.emit(f"This story was changed in another window too. That version is kept as story {other}.")
        if self._unsaved.get(story_id) is story:
            del self._unsaved[story_id]
            if not self._unsaved:
                self._soon.stop()  # nothing would follow it to end "Saving…"
        else:
            self._soon.start()
        self.saved.emit(story_id)
