"""The library as the window uses it: changes are saved behind the user's back, the newest of them only."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from vistdesk.errors import VistdeskError
from vistdesk.library.store import Library
from vistdesk.story.value import Story
from vistdesk.ui.background import Background

_AFTER_PAINTING_MILLISECONDS = 30


class Shelf(QObject):
    put_back = Signal(int)
    """The story with this ID has a new value, not saved yet."""
    saved = Signal(int)
    failed = Signal(str)

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library
        self._unsaved: dict[int, Story] = {}
        self._saving: set[int] = set()
        self._disk = Background(self)
        self._soon = QTimer(self, singleShot=True, interval=_AFTER_PAINTING_MILLISECONDS)
        self._soon.timeout.connect(self._save_all)

    @property
    def saving(self) -> bool:
        return bool(self._saving) or self._soon.isActive()

    @property
    def all_saved(self) -> bool:
        return not self._unsaved

    def get(self, story_id: int) -> Story:
        return self._unsaved.get(story_id) or self.library.get(story_id)

    def put(self, story_id: int, story: Story) -> None:
        self._unsaved[story_id] = story
        if not self._soon.isActive():
            self._soon.start()
        self.put_back.emit(story_id)

    def flush(self) -> None:
        """Save what is left, now. Raises VistdeskError if that cannot be done."""
        self._disk.wait()
        for story_id, story in self._unsaved.items():
            self.library.replace(story_id, story)

    def close(self) -> None:
        self._soon.stop()
        self._disk.close()

    def _save_all(self) -> None:
        """That includes those whose last save failed."""
        for story_id in self._unsaved.keys() - self._saving:
            self._saving.add(story_id)
            story = self._unsaved[story_id]
            self._disk.run(partial(self.library.replace, story_id, story), partial(self._ended, story_id, story))

    def _ended(self, story_id: int, story: Story, future: Future[None]) -> None:
        self._saving.discard(story_id)
        try:
            future.result()
        except VistdeskError as error:
            self.failed.emit(f"Your latest changes are not saved. {error} You can still export the story.")
            return
        if self._unsaved[story_id] is story:
            del self._unsaved[story_id]
        else:
            self._soon.start()
        self.saved.emit(story_id)
